extends MultiMeshInstance3D
## Draws every agent in one MultiMesh. `figure.gdshader` moves and animates the figures between two frames.

## What a vertex belongs to. It is the x of its UV2, so a mesh with no UV2 is all clothes.
enum Part { CLOTHES, SKIN, HAIR, LEFT_LEG, RIGHT_LEG, LEFT_ARM, RIGHT_ARM }

const _SHADER := preload("figure.gdshader")

## How much of the way to the newest frame is still to be shown, from 1 down to 0.
var lag := 0.0

var _material := ShaderMaterial.new()
## In real seconds: the time since the newest frame came, and the usual time between two frames.
var _age := 0.0
var _interval := 0.1
## The real seconds for which the crowd has been moving.
var _clock := 0.0


func _init(count: int, mesh: Mesh, groups: PackedStringArray, colors: Dictionary[String, Color]) -> void:
	name = "Figures"
	top_level = true
	physics_interpolation_mode = Node.PHYSICS_INTERPOLATION_MODE_OFF
	multimesh = MultiMesh.new()
	multimesh.transform_format = MultiMesh.TRANSFORM_3D
	multimesh.use_colors = true
	multimesh.use_custom_data = true
	multimesh.mesh = mesh if mesh else _person()
	multimesh.instance_count = count
	var palette := PackedColorArray()
	for n: int in groups.size():
		palette.append(colors.get(groups[n], Color.from_ok_hsl(fmod(0.62 + 0.382 * n, 1.0), 0.7, 0.55)))
	_material.shader = _SHADER
	_material.set_shader_parameter(&"group_colors", palette)
	material_override = _material


## `span` is the simulated time since the frame before.
func show_frame(instances: PackedFloat32Array, bounds: AABB, span: float) -> void:
	# With a box of its own, Godot does not go through the instances to find one.
	multimesh.custom_aabb = bounds
	multimesh.buffer = instances
	if span > 0:
		_interval = lerpf(_interval, clampf(_age, 0.01, 1.0), 0.25)
		_material.set_shader_parameter(&"span", span)
	_age = 0.0
	lag = 1.0


func glide(delta: float) -> void:
	_age += delta
	# A little slower than frames come, so that a late one does not make everyone stop.
	lag = maxf(1.0 - _age / (1.15 * _interval), 0.0)
	_material.set_shader_parameter(&"lag", lag)
	if not is_still():
		_clock += delta
		_material.set_shader_parameter(&"clock", _clock)


## Whether frames have stopped coming.
func is_still() -> bool:
	return _age > 3 * _interval


## A person of about 200 triangles, with the joints that the shader expects.
static func _person() -> ArrayMesh:
	var tool := SurfaceTool.new()
	tool.begin(Mesh.PRIMITIVE_TRIANGLES)
	_add(tool, Part.CLOTHES, _limb(0.2, 0.16, 0.6, 6), Vector3(0, 1.13, 0), Vector3(1, 1, 0.65))
	_add(tool, Part.SKIN, _ball(0.125, false), Vector3(0, 1.57, 0.01))
	_add(tool, Part.HAIR, _ball(0.138, true), Vector3(0, 1.58, -0.02))
	for side: int in [1, -1]:
		_add(tool, Part.LEFT_LEG if side > 0 else Part.RIGHT_LEG, _limb(0.09, 0.06, 0.86, 4), Vector3(0.085 * side, 0.43, 0))
		_add(tool, Part.LEFT_ARM if side > 0 else Part.RIGHT_ARM, _limb(0.06, 0.04, 0.6, 4), Vector3(0.24 * side, 1.1, 0))
	tool.index()
	return tool.commit()


static func _limb(top: float, bottom: float, height: float, sides: int) -> Mesh:
	var limb := CylinderMesh.new()
	limb.top_radius = top
	limb.bottom_radius = bottom
	limb.height = height
	limb.radial_segments = sides
	limb.rings = 0
	return limb


static func _ball(radius: float, is_half: bool) -> Mesh:
	var ball := SphereMesh.new()
	ball.radius = radius
	ball.height = radius if is_half else 2 * radius
	ball.is_hemisphere = is_half
	ball.radial_segments = 6
	ball.rings = 3
	return ball


static func _add(tool: SurfaceTool, part: Part, mesh: Mesh, at: Vector3, stretch := Vector3.ONE) -> void:
	var arrays := mesh.surface_get_arrays(0)
	for index: int in arrays[Mesh.ARRAY_INDEX]:
		tool.set_uv2(Vector2(part, 0))
		tool.set_normal(arrays[Mesh.ARRAY_NORMAL][index])
		tool.add_vertex(at + stretch * arrays[Mesh.ARRAY_VERTEX][index])
