extends Node3D
## Shows the game's own character scene in place of the nearest figures.

const Character := preload("character.gd")

## A character is kept until it is this many times as far as others may be, so that it does not flicker at the edge.
const _SLACK := 1.25

var _crowd: MaddingCrowd
var _run: MaddingRun
var _shown: Dictionary[int, Character]
var _spare: Array[Character]
var _faces: MaddingReply


func _init(crowd: MaddingCrowd, run: MaddingRun) -> void:
	name = "Characters"
	top_level = true
	_crowd = crowd
	_run = run


func agents() -> PackedInt32Array:
	return PackedInt32Array(_shown.keys())


func node_of(agent: int) -> Node3D:
	return _shown[agent].node if agent in _shown and _shown[agent].is_alive() else null


## Takes in a new frame, and gives the agents that have just got a character. Those in `taken` get none.
func follow(taken: Dictionary) -> Array[int]:
	var wanted := _nearest(taken)
	for agent: int in _shown.keys():
		if not agent in wanted or not _shown[agent].is_alive():
			_shown[agent].set_shown(false)
			_spare.append(_shown[agent])
			_shown.erase(agent)
	_spare = _spare.filter(func(it: Character) -> bool: return it.is_alive())
	var assigned: Array[int]
	for agent: int in wanted:
		if not agent in _shown:
			var character: Character = _spare.pop_back() if _spare else _new_character()
			if not character:
				break
			_shown[agent] = character
			character.set_shown(true)
			assigned.append(agent)
		_shown[agent].follow(_run.agent(agent, 1.0), _crowd.animations, _crowd.speed)
	_ask_for_faces()
	return assigned


func place(lag: float, is_still: bool) -> void:
	for agent: int in _shown:
		if is_still:
			_shown[agent].freeze()
		_shown[agent].place(_run.transform_of(agent, lag))


func _nearest(taken: Dictionary) -> Array:
	if not is_inside_tree():
		return []
	var viewer: Node3D = _crowd.viewer if is_instance_valid(_crowd.viewer) else get_viewport().get_camera_3d()
	if not _crowd.character_scene or not viewer or not viewer.is_inside_tree():
		return []
	var at := viewer.global_position
	var away := {}
	for agent: int in _run.nearest(at, _SLACK * _crowd.character_distance, 2 * _crowd.character_count + taken.size()):
		var metres := at.distance_to(_run.transform_of(agent, 0.0).origin) / (_SLACK if agent in _shown else 1.0)
		if metres <= _crowd.character_distance and not agent in taken:
			away[agent] = metres
	var near := away.keys()
	near.sort_custom(func(a: int, b: int) -> bool: return away[a] < away[b])
	return near.slice(0, _crowd.character_count)


func _new_character() -> Character:
	var node := _crowd.character_scene.instantiate()
	if not node is Node3D:
		push_error("%s: the root of `character_scene` must be a Node3D" % _crowd.name)
		node.free()
		_crowd.character_scene = null
		return null
	add_child(node, true)
	var character := Character.new(node)
	if not _shown and not _spare:
		character.check(_crowd.animations)
	return character


func _ask_for_faces() -> void:
	if not _shown or (_faces and not _faces.is_finished):
		return
	var ids := agents()
	var columns: PackedStringArray = _shown[ids[0]].face_columns
	if columns:
		_faces = _crowd.read(ids, columns)
		_faces.finished.connect(_show_faces.bind(ids, columns.size()))


func _show_faces(weights: Variant, ids: PackedInt32Array, width: int) -> void:
	for n: int in ids.size():
		if weights and ids[n] in _shown:
			_shown[ids[n]].show_face(weights.slice(n * width, (n + 1) * width))
