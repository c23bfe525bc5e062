@tool
extends RefCounted
## Keeps a crowd's obstacles and spots in step with the nodes that stand for them.

## In metres. A node that has moved less than this is left where it was.
const _LEAST_MOVE := 0.1

## What the crowd has been told of each node, by the node's path from the crowd.
var placed: Dictionary

var _crowd: MaddingCrowd


func _init(crowd: MaddingCrowd, at_start: Dictionary) -> void:
	_crowd = crowd
	placed = at_start


## The visible markers below the crowd, and the places and obstacles anywhere that are for it, in the tree's order.
static func markers_of(crowd: MaddingCrowd) -> Array[Marker3D]:
	var found: Array[Marker3D]
	if not crowd.is_inside_tree():
		return found
	for child: Node in crowd.get_children():
		found.append_array(([child] + child.find_children("*", "Marker3D", true, false)).filter(_is_plain_marker))
	for node: MaddingFootprint in crowd.get_tree().get_nodes_in_group(MaddingFootprint.GROUP):
		if not is_instance_valid(node.crowd) or node.crowd == crowd:
			found.append(node)
	return found.filter(func(node: Marker3D) -> bool: return _is_shown(node, crowd))


static func is_area(marker: Marker3D) -> bool:
	return marker is MaddingPlace and marker.size != Vector2.ZERO


static func key_of(crowd: MaddingCrowd, marker: Marker3D) -> String:
	return String(crowd.get_path_to(marker))


## An obstacle has `corners`, and a spot has a `place`.
static func describe(marker: Marker3D) -> Dictionary:
	if marker is MaddingObstacle:
		return {"at": marker.global_position, "corners": marker.get_corners()}
	return {"at": marker.global_position, "place": MaddingPlace.name_of(marker)}


## Tells the crowd of every change since the last call. `post` takes a method of `MaddingRun` and its arguments.
func follow(post: Callable) -> void:
	var wanted := {}
	for marker: Marker3D in markers_of(_crowd):
		if not is_area(marker):
			wanted[key_of(_crowd, marker)] = describe(marker)
	for key: String in placed.keys():
		if not key in wanted or not _is_same(placed[key], wanted[key]):
			if "place" in placed[key]:
				post.call(&"remove_spot", [key, placed[key].place]).subject = key
			else:
				post.call(&"remove_obstacle", [key]).subject = key
			placed.erase(key)
	for key: String in wanted:
		var it: Dictionary = wanted[key]
		if not key in placed:
			if "place" in it:
				post.call(&"add_spot", [key, it.place, it.at]).subject = key
			else:
				post.call(&"add_obstacle", [key, it.corners, it.at.y]).subject = key
			placed[key] = it


## Hiding the crowd, or what it is in, hides only its figures.
static func _is_shown(node: Node, crowd: MaddingCrowd) -> bool:
	if not node is Node3D or node == crowd or node.is_ancestor_of(crowd):
		return true
	return node.visible and _is_shown(node.get_parent(), crowd)


static func _is_plain_marker(node: Node) -> bool:
	return node is Marker3D and not node is MaddingFootprint


static func _is_same(a: Dictionary, b: Dictionary) -> bool:
	if a.get("place") != b.get("place") or a.at.distance_to(b.at) > _LEAST_MOVE:
		return false
	for n: int in a.get("corners", []).size():
		if a.corners[n].distance_to(b.corners[n]) > _LEAST_MOVE:
			return false
	return true
