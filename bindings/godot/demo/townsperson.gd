extends Node3D
## The demo's character. The crowd drives its animations and its face, and calls `madding_update` once a tick.

## In metres.
const HEAD_RADIUS := 0.143
## Each stroke of the face, as the points of its left half from the middle outwards, and its thickness.
const STROKES: Dictionary[String, Array] = {
	"mouth": [[Vector2(0, -0.06), Vector2(0.025, -0.06), Vector2(0.045, -0.058)], 0.012],
	"eye": [[Vector2(0.035, 0.005), Vector2(0.048, 0.005), Vector2(0.061, 0.005)], 0.024],
	"brow": [[Vector2(0.022, 0.04), Vector2(0.048, 0.043), Vector2(0.074, 0.04)], 0.009],
}
## For each blend shape, the stroke that it changes, how far it raises its points, and how much it thickens it.
const SHAPES: Dictionary[String, Array] = {
	"mouthSmileLeft": ["mouth", [-0.012, -0.004, 0.02], 0.004],
	"mouthFrownLeft": ["mouth", [0.008, 0.002, -0.018], 0.0],
	"jawOpen": ["mouth", [-0.012, -0.01, 0.0], 0.04],
	"eyeWideLeft": ["eye", [0.0, 0.0, 0.0], 0.016],
	"browInnerUp": ["brow", [0.025, 0.012, 0.0], 0.0],
	"browDownLeft": ["brow", [-0.018, -0.006, 0.006], 0.0],
}

static var _face: ArrayMesh

var _agent := -1


func _ready() -> void:
	if not _face:
		_face = _make_face()
	($Body/Face as MeshInstance3D).mesh = _face
	dress(0, Color.GOLD)


func madding_update(agent: Dictionary) -> void:
	if agent.id != _agent:
		_agent = agent.id
		dress(_agent, Color(0.2, 0.6, 0.4) if agent.group == "idlers" else Color(0.75, 0.3, 0.35))


func dress(number: int, coat: Color) -> void:
	var chance := RandomNumberGenerator.new()
	chance.seed = number
	var colors: Dictionary[String, Color] = {
		"Coat": coat.lerp(Color(chance.randf(), chance.randf(), chance.randf()), 0.25),
		"Skin": Color(0.9, 0.7, 0.56).lerp(Color(0.42, 0.27, 0.18), chance.randf()),
		"Hair": Color(0.08, 0.06, 0.05).lerp(Color(0.6, 0.4, 0.15), chance.randf() ** 3),
		"Trousers": Color(0.14, 0.18, 0.28).lerp(Color(0.33, 0.28, 0.22), chance.randf()),
	}
	for part: String in colors:
		var material := StandardMaterial3D.new()
		material.albedo_color = colors[part]
		for mesh: MeshInstance3D in find_children(part):
			mesh.material_override = material


## A face of strokes, with some of ARKit's blend shapes. Each moves both of its sides.
static func _make_face() -> ArrayMesh:
	var mesh := ArrayMesh.new()
	mesh.blend_shape_mode = Mesh.BLEND_SHAPE_MODE_NORMALIZED
	var shapes: Array[Array]
	for shape: String in SHAPES:
		mesh.add_blend_shape(shape)
		shapes.append(_face_arrays(SHAPES[shape]))
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, _face_arrays(["", [], 0.0]), shapes)
	var ink := StandardMaterial3D.new()
	ink.albedo_color = Color(0.08, 0.03, 0.03)
	ink.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	ink.cull_mode = BaseMaterial3D.CULL_DISABLED
	mesh.surface_set_material(0, ink)
	return mesh


static func _face_arrays(shape: Array) -> Array:
	var vertices := PackedVector3Array()
	for stroke: String in STROKES:
		var is_changed: bool = stroke == shape[0]
		var thickness: float = STROKES[stroke][1] + (shape[2] if is_changed else 0.0)
		for side: int in [-1, 1]:
			for first: int in 2:
				for corner: Vector2i in [Vector2i(0, -1), Vector2i(0, 1), Vector2i(1, 1), Vector2i(0, -1), Vector2i(1, 1), Vector2i(1, -1)]:
					var at: Vector2 = STROKES[stroke][0][first + corner.x]
					at.y += corner.y * thickness / 2 + (shape[1][first + corner.x] if is_changed else 0.0)
					vertices.append(Vector3(side * at.x, at.y, sqrt(HEAD_RADIUS ** 2 - at.length_squared()) + 0.003))
	var arrays := []
	arrays.resize(Mesh.ARRAY_MAX)
	arrays[Mesh.ARRAY_VERTEX] = vertices
	return arrays
