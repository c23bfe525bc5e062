// Flagstones of a metre, each a little different.
shader_type spatial;

varying vec2 ground;

void vertex() {
	ground = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xz;
}

void fragment() {
	vec2 stone = floor(ground);
	vec2 edge = abs(fract(ground) - 0.5);
	float shade = fract(sin(dot(stone, vec2(12.7, 31.1))) * 437.5);
	float joint = smoothstep(0.47, 0.5, max(edge.x, edge.y));
	ALBEDO = vec3(0.56, 0.52, 0.45) * (0.92 + 0.12 * shade) * (1.0 - 0.2 * joint);
	ROUGHNESS = 0.95;
}
