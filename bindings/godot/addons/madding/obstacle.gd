@tool
class_name MaddingObstacle
extends MaddingFootprint
## A wall for agents, for as long as the node is in the tree and visible. Put it at the height of the ground.
##
## The meshes below it are no part of the level. Each move has routes worked out again, so it suits a stall or a
## barrier, and not a vehicle.


func _init() -> void:
	size = Vector2.ONE


func _color() -> Color:
	return Color(1.0, 0.4, 0.3, 0.4)
