@tool
@abstract
class_name MaddingFootprint
extends Marker3D
## What a [MaddingPlace] and a [MaddingObstacle] share: a rectangle on the ground, which the editor shows.

const GROUP := &"madding_footprints"

## The rectangle's width along X and its depth along Z, round the node. It turns and scales with the node.
@export var size := Vector2.ZERO:
	set(value):
		size = value.abs()
		if _outline:
			(_outline.mesh as BoxMesh).size = Vector3(size.x, 0.05, size.y)
## The crowd that it is for. By default it is for every crowd in the tree.
@export var crowd: MaddingCrowd

var _outline: MeshInstance3D


func _enter_tree() -> void:
	add_to_group(GROUP)
	if Engine.is_editor_hint() and not _outline:
		var material := StandardMaterial3D.new()
		material.albedo_color = _color()
		material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
		_outline = MeshInstance3D.new()
		_outline.mesh = BoxMesh.new()
		_outline.material_override = material
		add_child(_outline, false, INTERNAL_MODE_BACK)
		size = size


## The global X and Z of the rectangle's corners.
func get_corners() -> PackedVector2Array:
	var corners := PackedVector2Array()
	for side: Vector2 in [Vector2(-1, -1), Vector2(1, -1), Vector2(1, 1), Vector2(-1, 1)]:
		var corner := to_global(Vector3(side.x * size.x, 0, side.y * size.y) / 2)
		corners.append(Vector2(corner.x, corner.z))
	return corners


@abstract func _color() -> Color
