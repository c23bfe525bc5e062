// Moves a figure from where it was last drawn to where the newest frame has it, and animates it by its state.
// INSTANCE_CUSTOM is the way back and the turn back. COLOR is the phase of its stride; 8 times its group plus its
// state; its pleasantness; and how far its left and right hands are raised in a gesture, in five bits each.
shader_type spatial;

uniform float lag;
// In seconds. Unlike TIME, it stops when the crowd does.
uniform float clock;
// The simulated seconds between the last two frames.
uniform float span = 0.1;
uniform vec4 group_colors[32] : source_color;

// The values of UV2.x, as in figures.gd, and of the state.
const int SKIN = 1;
const int HAIR = 2;
const int LEFT_LEG = 3;
const int RIGHT_LEG = 4;
const int LEFT_ARM = 5;
const int QUEUING = 3;
const int USING = 4;
const int FLEEING = 5;
// In metres.
const float STRIDE = 1.4;
const float HIP = 0.86;
const float SHOULDER = 1.38;

varying flat vec3 tint;

// A number from 0 to 1 that is an agent's own.
float own(int agent, int which) {
	uint x = uint(agent * 8 + which) * 747796405u + 2891336453u;
	x = ((x >> ((x >> 28u) + 4u)) ^ x) * 277803737u;
	return float(x >> 16u) / 65535.0;
}

// A positive angle swings what hangs below the joint forwards.
mat3 pitch(float angle) {
	return mat3(vec3(1.0, 0.0, 0.0), vec3(0.0, cos(angle), -sin(angle)), vec3(0.0, sin(angle), cos(angle)));
}

void bend(inout vec3 vertex, inout vec3 normal, float joint, float angle) {
	vertex = pitch(angle) * (vertex - vec3(0.0, joint, 0.0)) + vec3(0.0, joint, 0.0);
	normal = pitch(angle) * normal;
}

// The Compatibility renderer takes an albedo in sRGB, and the others take it linear.
vec3 albedo(vec3 srgb) {
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	return srgb;
#else
	return pow(srgb, vec3(2.2));
#endif
}

vec3 tint_of(int part, int group, int agent, float height) {
	if (part == SKIN || (part >= LEFT_ARM && height < 1.0)) {
		return albedo(mix(vec3(0.9, 0.7, 0.56), vec3(0.42, 0.27, 0.18), own(agent, 0)));
	}
	if (part == HAIR) {
		return albedo(mix(vec3(0.08, 0.06, 0.05), vec3(0.6, 0.4, 0.15), pow(own(agent, 1), 3.0)));
	}
	if (part == LEFT_LEG || part == RIGHT_LEG) {
		return albedo(mix(vec3(0.14, 0.18, 0.28), vec3(0.33, 0.28, 0.22), own(agent, 2)));
	}
	return mix(group_colors[group].rgb, albedo(vec3(own(agent, 3), own(agent, 4), own(agent, 5))), 0.22);
}

void vertex() {
	int part = int(round(UV2.x));
	int kind = int(round(COLOR.g));
	int state = kind % 8;
	int hands = int(round(COLOR.a));
	tint = tint_of(part, kind / 8, INSTANCE_ID, VERTEX.y);

	float way = length(INSTANCE_CUSTOM.xz);
	float pace = min(way / (1.3 * span), 1.6) * step(0.001, lag);
	float swing = 0.5 * pace * sin(TAU * (COLOR.r - lag * way / STRIDE));
	float fidget = sin(clock * (state == USING ? 4.0 : 1.2) + TAU * own(INSTANCE_ID, 7));
	if (part == LEFT_LEG || part == RIGHT_LEG) {
		bend(VERTEX, NORMAL, HIP, part == LEFT_LEG ? swing : -swing);
	} else {
		if (part >= LEFT_ARM) {
			float side = part == LEFT_ARM ? 1.0 : -1.0;
			float raised = float(part == LEFT_ARM ? hands / 32 : hands % 32) / 31.0;
			float busy = state == FLEEING ? 2.4 : (state == USING ? 0.15 + 0.15 * side * fidget : 0.0);
			bend(VERTEX, NORMAL, SHOULDER, max(2.8 * raised * max(1.0 - pace, 0.0), busy) - side * swing);
		}
		// The unhappy slump, those who flee lean into it, and those who wait rock on their heels.
		float lean = 0.2 * max(-COLOR.b, 0.0) + (state == FLEEING ? 0.2 : 0.0) + (state == QUEUING ? 0.05 : 0.015) * fidget;
		bend(VERTEX, NORMAL, HIP, -lean * step(HIP - 0.05, VERTEX.y));
	}
	VERTEX *= 0.92 + 0.14 * own(INSTANCE_ID, 6);

	float turn = lag * INSTANCE_CUSTOM.w;
	mat3 yaw = mat3(vec3(cos(turn), 0.0, -sin(turn)), vec3(0.0, 1.0, 0.0), vec3(sin(turn), 0.0, cos(turn)));
	VERTEX = yaw * VERTEX + lag * INSTANCE_CUSTOM.xyz * mat3(MODEL_MATRIX);
	NORMAL = yaw * NORMAL;
}

void fragment() {
	ALBEDO = tint;
	ROUGHNESS = 0.9;
}
