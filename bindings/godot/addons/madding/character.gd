extends RefCounted
## Drives one instance of the game's character scene: its place, its animation and its blend shapes.

## The words to look for in the names of animations, in order. Any other state, gesture or action is its own word.
const _WORDS: Dictionary[String, Array] = {
	"walking": ["walk", "jog", "run"],
	"running": ["jog", "run", "sprint", "walk"],
	"fleeing": ["flee", "sprint", "run", "jog", "walk"],
	"queuing": ["queu", "wait"],
	"using": ["use", "using"],
	"talking": ["talk"],
	"cower": ["cower", "crouch_idle"],
	"idle": ["idle", "stand"],
}
## In metres a second: below the first an agent stands, above the second it runs, and the speeds of those animations.
const _STANDING := 0.15
const _RUNNING := 2.3
const _WALK_SPEED := 1.3
const _RUN_SPEED := 3.5
## In seconds.
const _BLEND := 0.25

var node: Node3D
## The columns of the ARKit blend shapes that its meshes have.
var face_columns: PackedStringArray

var _rest: Transform3D
var _player: AnimationPlayer
## For each of `face_columns`, the mesh and the number of its blend shape.
var _shapes: Array[Array]
var _guesses: Dictionary[String, String]


func _init(character: Node3D) -> void:
	node = character
	node.physics_interpolation_mode = Node.PHYSICS_INTERPOLATION_MODE_OFF
	_rest = node.transform
	# A scene with an AnimationTree animates itself, from `madding_update`.
	if not _below("AnimationTree"):
		_player = _below("AnimationPlayer").pop_front()
	var names := MaddingRun.blend_shapes()
	for mesh: MeshInstance3D in _below("MeshInstance3D").filter(func(it: MeshInstance3D) -> bool: return it.mesh is ArrayMesh):
		for shape: int in mesh.get_blend_shape_count():
			var own := String(mesh.mesh.get_blend_shape_name(shape)).to_lower().replace("_", "")
			for known: String in names:
				if own.ends_with(known.to_lower()):
					face_columns.append("face." + known)
					_shapes.append([mesh, shape])


func check(chosen: Dictionary[String, String]) -> void:
	for animation: String in chosen.values():
		if _player and not _player.has_animation(animation):
			push_error("The character has no animation `%s`. It has: %s." % [animation, ", ".join(_player.get_animation_list())])


## Stops its animation until the next frame of the crowd.
func freeze() -> void:
	if is_instance_valid(_player):
		_player.speed_scale = 0.0


func is_alive() -> bool:
	return is_instance_valid(node) and not node.is_queued_for_deletion()


func set_shown(is_shown: bool) -> void:
	if is_alive():
		node.visible = is_shown
		node.process_mode = Node.PROCESS_MODE_INHERIT if is_shown else Node.PROCESS_MODE_DISABLED


func place(transform: Transform3D) -> void:
	if is_alive():
		node.transform = transform * _rest


## `agent` is as `MaddingCrowd.get_agent` gives it.
func follow(agent: Dictionary, chosen: Dictionary[String, String], time_scale: float) -> void:
	place(agent.transform)
	if is_instance_valid(_player):
		var is_moving: bool = agent.speed > _STANDING and agent.state != "using"
		var runs: bool = agent.speed > _RUNNING or agent.state == "fleeing"
		var animation := _animation_for(_occupations(agent, is_moving), chosen)
		if animation and _player.current_animation != animation:
			_player.play(animation, _BLEND)
		_player.speed_scale = time_scale * (maxf(agent.speed / (_RUN_SPEED if runs else _WALK_SPEED), 0.5) if is_moving else 1.0)
	if node.has_method(&"madding_update"):
		node.madding_update(agent)


func show_face(weights: PackedFloat32Array) -> void:
	for n: int in mini(weights.size(), _shapes.size()):
		if is_instance_valid(_shapes[n][0]):
			_shapes[n][0].set_blend_shape_value(_shapes[n][1], weights[n])


## The names for what an agent is doing, the most particular first.
static func _occupations(agent: Dictionary, is_moving: bool) -> Array:
	if is_moving:
		return ["fleeing" if agent.state == "fleeing" else "running" if agent.speed > _RUNNING else "walking", "walking"]
	if agent.state == "using":
		return [agent.action, agent.gesture, "talking" if agent.partner >= 0 else "", "using", "idle"]
	return [agent.gesture, agent.state if agent.state in ["queuing", "riding"] else "", "idle"]


func _animation_for(occupations: Array, chosen: Dictionary[String, String]) -> String:
	for occupation: String in occupations:
		if occupation and not occupation in _guesses:
			_guesses[occupation] = _guess(occupation)
		if occupation in chosen and _player.has_animation(chosen[occupation]):
			return chosen[occupation]
		if _guesses.get(occupation):
			return _guesses[occupation]
	return ""


## Of the animations with a word that starts so, the one with the shortest name is the plainest.
func _guess(occupation: String) -> String:
	for word: String in _WORDS.get(occupation, [occupation]):
		var pattern := RegEx.create_from_string("(^|[^a-z])" + word.to_snake_case())
		var found := Array(_player.get_animation_list()).filter(func(it: String) -> bool: return pattern.search(it.to_snake_case()) != null)
		if found:
			return found.reduce(func(best: String, it: String) -> String: return it if it.length() < best.length() else best)
	return ""


func _below(type: String) -> Array[Node]:
	var found := node.find_children("*", type, true, false)
	if node.is_class(type):
		found.append(node)
	return found
