@tool
class_name MaddingCrowd
extends Node3D
## A crowd in which every agent has a mind, simulated on the GPU.
##
## Give it a [member scenario] and a [member level]. Each [Marker3D] below it is a spot of the place that it is named
## after. No method waits: each is carried out on the crowd's own thread, in order, and gives a [MaddingReply].
## Points are global.

## The crowd has started, and its agents can be looked up.
signal started
## The crowd could not start, or its GPU has failed.
signal failed(message: String)
## A call or a change of the scene was refused. If nothing is connected, the message goes to Godot's log.
signal refused(message: String)
## A new frame of the simulation has come.
signal ticked
## A [member character_scene] now stands for this agent.
signal character_assigned(agent: int, character: Node3D)

# An event has `time`, `kind`, `agent`, `name`, `other`, `place`, `spot`, `strength` and `words`.
signal action_began(event: Dictionary)
signal action_completed(event: Dictionary)
signal action_failed(event: Dictionary)
signal event_happened(event: Dictionary)
signal signal_heard(event: Dictionary)
signal emotion_felt(event: Dictionary)
signal episode_began(event: Dictionary)
signal said(event: Dictionary)

## There was no room for so many events. The scenario's [code]event_capacity[/code] makes more.
signal events_lost(count: int)

const Characters := preload("characters.gd")
const Figures := preload("figures.gd")
const Fixtures := preload("fixtures.gd")
const Messages := preload("messages.gd")
const Setup := preload("setup.gd")
const Validation := preload("validation.gd")

const _SIGNALS: Dictionary[String, StringName] = {
	"began": &"action_began",
	"completed": &"action_completed",
	"failed": &"action_failed",
	"happened": &"event_happened",
	"heard": &"signal_heard",
	"felt": &"emotion_felt",
	"episode": &"episode_began",
	"said": &"said",
}
## In seconds. If the GPU falls further behind than this, the crowd slows down.
const _MOST_OWED := 0.5

## The scenario's file, or the name of a built-in scenario.
@export_file("*.toml") var scenario := ""
## The node whose meshes are the level, or a baked [NavigationRegion3D]. Without it, the scenario's own map is used.
@export var level: Node3D
## Scales the groups to this many agents. With 0, they have the scenario's own counts.
@export_range(0, 100000, 1, "or_greater") var agents := 0
## Changes to the scenario, each as for [code]--set[/code], such as [code]seed=7[/code].
@export var settings: PackedStringArray
## More columns for [method get_agent], such as [code]hunger[/code].
@export var columns: PackedStringArray
## Whether a [MaddingObstacle] can change the level.
@export var editable := true
## Whether the crowd starts with the scene. Otherwise call [method start].
@export var autostart := true
## Whether time passes by itself. Otherwise call [method advance].
@export var playing := true
## Simulated seconds in each real one.
@export_range(0.1, 10, 0.1, "or_greater") var speed := 1.0
## Part of the name of the GPU to use. By default it is the best.
@export var adapter := ""

@export_group("Figures")
## The mesh of the distant figures, facing +Z with its feet at the origin. By default it is a simple person.
@export var figure_mesh: Mesh
## The colour of each group's clothes. Groups that have none get one.
@export var group_colors: Dictionary[String, Color]

@export_group("Characters")
## A scene, facing +Z, that is shown in place of the nearest figures.
@export var character_scene: PackedScene
@export_range(0, 64, 1, "or_greater") var character_count := 12
@export_range(1, 100, 1, "or_greater", "suffix:m") var character_distance := 15.0
## The node that they are nearest to. By default it is the camera.
@export var viewer: Node3D
## The animation for an action, a gesture or a state. The rest are guessed from the animations' names.
@export var animations: Dictionary[String, String]

## Why the crowd cannot run, or an empty string.
var error := ""
## The time of the newest frame.
var ticks := 0
var seconds := 0.0
## Once the crowd has started: the scenario's [code]groups[/code], [code]actions[/code], [code]places[/code] and
## [code]columns[/code], each group's [code]first_ids[/code], the number of [code]agents[/code], and the [code]tick[/code].
var info: Dictionary

var _run: MaddingRun
var _is_about_to_start := false
## The calls that were made while it was about to start, and their replies.
var _early: Array[Callable]
var _early_replies: Array[MaddingReply]
## The replies to the calls that the crowd's thread has been given, in order.
var _replies: Array[MaddingReply]
## The node that moves each agent that has been taken over. A node may have been freed, so they have no type.
var _taken: Dictionary[int, Variant]
## Those of them that the frame before had in the world.
var _present: Array
var _owed := 0.0
var _was_refused := false
var _fixtures: Fixtures
var _figures: Figures
var _characters: Characters
var _validation: Validation


func _enter_tree() -> void:
	if not get_tree().process_frame.is_connected(_poll):
		get_tree().process_frame.connect(_poll)


func _ready() -> void:
	if Engine.is_editor_hint():
		_validation = Validation.new(self)
	elif autostart and not _run:
		# By then the scene's other nodes are ready, and its CSG shapes have their meshes.
		_is_about_to_start = true
		get_tree().process_frame.connect(_start_if_due, CONNECT_ONE_SHOT)


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		_end_calls("the crowd has been freed")
	elif what == NOTIFICATION_EDITOR_POST_SAVE and _validation:
		_validation.forget()


func _get_configuration_warnings() -> PackedStringArray:
	return PackedStringArray([error] if error else [])


func _process(delta: float) -> void:
	if _validation:
		_validation.update(delta)
	if not is_running():
		return
	if playing:
		_owed = minf(_owed + delta * speed, _MOST_OWED * maxf(speed, 1.0))
		var due := floori(_owed / info.tick)
		if due > 0 and _run.backlog() == 0:
			_owed -= due * info.tick
			advance(due)
	_figures.glide(delta)
	_characters.place(_figures.lag, _figures.is_still())


## It is called in every frame, even while the tree is paused, so that a pause menu can save and a loading screen can wait.
func _poll() -> void:
	if _run:
		_take_frame()
	# If the start fails, its error is every reply's, and is reported once.
	if is_running():
		_take_results()


## Starts the crowd in the background, in place of any that is running. [param saved] is what [method save] gave.
## If those bytes are damaged, a running crowd goes on.
func start(saved := PackedByteArray()) -> void:
	var setup := Setup.new(self, saved)
	if setup.error and saved and _run:
		_refuse(setup.error)
		return
	if not _is_about_to_start:
		stop()
	_is_about_to_start = false
	error = ""
	if setup.error:
		_fail(setup.error)
		return
	_run = MaddingRun.start(setup.source, columns)
	_fixtures = Fixtures.new(self, setup.placed)
	for key: String in setup.ids:
		_run.set_node_id(key, setup.ids[key])
	for early: Callable in _early:
		early.call()
	_early.clear()
	_early_replies.clear()


## Ends the crowd. It does not wait for the crowd's thread.
func stop() -> void:
	_end_calls("the crowd has stopped")
	for part: Node in [_figures, _characters]:
		if part:
			part.queue_free()
	_figures = null
	_characters = null


func is_running() -> bool:
	return not info.is_empty()


## How far the start has got: its [code]share[/code], from 0 to 1, and what it is [code]doing[/code].
func get_progress() -> Dictionary:
	return _run.progress() if _run else {"share": 0.0, "doing": "starting"}


## Runs so many more ticks, after following the nodes that have come, gone or moved.
func advance(count := 1) -> void:
	if _is_about_to_start:
		_early.append(advance.bind(count))
	elif not _run or count < 0:
		_refuse("the crowd is not running" if not _run else "it cannot go back by %d ticks" % -count)
	else:
		if is_inside_tree():
			_fixtures.follow(_post)
		for agent: int in _taken.keys():
			if not is_instance_valid(_taken[agent]):
				give_back(agent)
				_refuse("the node that moved agent %d has been freed, so the agent is given back" % agent)
			elif _taken[agent].is_inside_tree():
				_run.move_agent(agent, _taken[agent].global_position)
		_run.advance(count)


## What the newest frame has of an agent: its [code]id[/code], [code]position[/code], [code]speed[/code],
## [code]group[/code], [code]state[/code], [code]action[/code], [code]gesture[/code], [code]progress[/code],
## [code]partner[/code] and [code]pleasantness[/code], and the [member columns]. Its [code]transform[/code] is where it
## is drawn, which trails that. It is empty if the agent is not in the world.
func get_agent(agent: int) -> Dictionary:
	return _run.agent(agent, _figures.lag) if is_running() else {}


## The agents within [param radius] metres of a point in the newest frame, the nearest first.
func get_agents_near(point: Vector3, radius: float, most := 1 << 30) -> PackedInt32Array:
	return _run.nearest(point, radius, most) if is_running() else PackedInt32Array()


## The [member character_scene] that stands for an agent now, or null.
func get_character(agent: int) -> Node3D:
	return _characters.node_of(agent) if is_running() else null


## From now on the agent is wherever [param node] is, and is not drawn. Its mind goes on, and others avoid it.
func take_over(agent: int, node: Node3D) -> MaddingReply:
	if not node:
		return _refusal("there is no node to move agent %d" % agent)
	var taken := _taken
	taken[agent] = node
	var reply := _post(&"take_over", [agent])
	reply.finished.connect(func(value: Variant) -> void: if value == null: taken.erase(agent))
	return reply


## Lets an agent that was taken over walk by itself again.
func give_back(agent: int) -> MaddingReply:
	_taken.erase(agent)
	return _post(&"give_back", [agent])


## Fires one of the scenario's events.
func inject(event: String) -> MaddingReply:
	return _post(&"inject", [event])


## Fires an event for the agents within [param radius] metres of a point, on its floor.
func inject_at(event: String, point: Vector3, radius: float) -> MaddingReply:
	return _post(&"inject_at", [event, point, radius])


## Tells agents to take an action.
func order(ids: PackedInt32Array, action: String) -> MaddingReply:
	return _post(&"order", [ids, action])


## Sends agents to a point, by their action that has [code]go = "pointer"[/code].
func steer(ids: PackedInt32Array, to: Vector3) -> MaddingReply:
	return _post(&"steer", [ids, to])


## Begins a dialogue. The value has the [code]node[/code], the [code]words[/code] and the [code]answers[/code].
func talk(agent: int) -> MaddingReply:
	return _post(&"talk", [agent])


## Gives the answer with this [param number]. The value is as for [method talk], or null if the dialogue is over.
func answer(agent: int, number: int) -> MaddingReply:
	return _post(&"answer", [agent, number])


## The first call for an agent starts the recording, and the value is null until the agent has next decided.
func last_decision(agent: int) -> MaddingReply:
	return _post(&"last_decision", [agent])


## Brings one of a group's spare agents in at each point. The value is their ids.
func add_agents(group: String, points: PackedVector3Array) -> MaddingReply:
	return _post(&"add_agents", [group, points])


func remove_agents(ids: PackedInt32Array) -> MaddingReply:
	for agent: int in ids:
		_taken.erase(agent)
	return _post(&"remove_agents", [ids])


## The value is a [PackedFloat32Array], with a row of these columns for each agent.
func read(ids: PackedInt32Array, names: PackedStringArray) -> MaddingReply:
	return _post(&"read", [ids, names])


## Sets a variable, a mood or an emotion of these agents.
func set_column(ids: PackedInt32Array, column: String, value: float) -> MaddingReply:
	return _post(&"set_column", [ids, column, value])


func set_parameter(parameter: String, value: float) -> MaddingReply:
	return _post(&"set_parameter", [parameter, value])


## The value has the world's variables, such as [code]world.alarm[/code] and [code]gate.open[/code].
func world() -> MaddingReply:
	return _post(&"world", [])


func set_world(variable: String, value: float) -> MaddingReply:
	return _post(&"set_world", [variable, value])


## The value has each spot's [code]id[/code], [code]position[/code], [code]variables[/code], [code]users[/code] and [code]queue[/code].
func spots(place: String) -> MaddingReply:
	return _post(&"spots", [place])


func set_spot(place: String, id: int, variable: String, value: float) -> MaddingReply:
	return _post(&"set_spot", [place, id, variable, value])


func state_hash() -> MaddingReply:
	return _post(&"state_hash", [])


## The value is a [PackedByteArray] for [method start].
func save() -> MaddingReply:
	return _post(&"save", [])


func _start_if_due() -> void:
	if _is_about_to_start and is_inside_tree():
		start()
	elif _is_about_to_start:
		request_ready()


## Has `MaddingRun` call a method, now or as soon as it has been made.
func _post(method: StringName, arguments: Array, reply := MaddingReply.new()) -> MaddingReply:
	if _run:
		if method == &"save":
			reply.convert = Setup.pack.bind(_fixtures.placed.duplicate())
		_run.callv(method, arguments)
		_replies.append(reply)
	elif _is_about_to_start:
		_early.append(_post.bind(method, arguments, reply))
		_early_replies.append(reply)
	else:
		return _refusal("the crowd is not running")
	return reply


func _refusal(message: String) -> MaddingReply:
	var reply := MaddingReply.new()
	reply.finish(null, message)
	_refuse(message)
	return reply


func _refuse(message: String) -> void:
	_report(&"refused", message)


func _report(kind: StringName, message: String) -> void:
	if has_connections(kind):
		_emit(kind, message)
	else:
		push_error("%s: %s" % [name, message])


## Signals and replies come at the end of the frame, so that their receivers can stop or free the crowd.
func _emit(kind: StringName, ...arguments: Array) -> void:
	callv(&"call_deferred", [&"emit_signal", kind] + arguments)


func _fail(message: String) -> void:
	error = Messages.reworded(message, self)
	_end_calls(error)
	stop()
	_report(&"failed", error)


func _end_calls(why: String) -> void:
	for reply: MaddingReply in _replies + _early_replies:
		reply.finish(null, why)
	_replies.clear()
	_early.clear()
	_early_replies.clear()
	_taken = {}
	_present = []
	_is_about_to_start = false
	_run = null
	_owed = 0.0
	info = {}


func _take_results() -> void:
	for result: Dictionary in _run.take_results():
		var reply: MaddingReply = _replies.pop_front()
		var refusal := ""
		if "error" in result:
			refusal = (reply.subject + ": " if reply.subject else "") + Messages.reworded(result.error, self)
			_refuse(refusal)
		reply.finish(result.get("value"), refusal)


func _take_frame() -> void:
	var kinds := _SIGNALS.keys().filter(func(kind: String) -> bool: return has_connections(_SIGNALS[kind]))
	var frame: Variant = _run.take_frame(_figures.lag if _figures else 0.0, PackedStringArray(kinds))
	if not frame:
		return
	if "error" in frame:
		_fail(frame.error)
		return
	# A node that stays off the ground is reported once.
	if frame.refusal and not _was_refused:
		_refuse(frame.refusal)
	_was_refused = frame.refusal != ""
	for agent: int in _taken.keys():
		# It has left by an exit, and its id may be used again.
		if agent in _present and not _run.agent(agent, 0.0):
			_taken.erase(agent)
	_present = _taken.keys().filter(func(agent: int) -> bool: return not _run.agent(agent, 0.0).is_empty())
	var is_first := not is_running()
	if is_first:
		_begin()
	var span: float = 0.0 if is_first else frame.seconds - seconds
	ticks = frame.ticks
	seconds = frame.seconds
	var assigned := _characters.follow(_taken)
	_figures.show_frame(_run.instances(_characters.agents() + PackedInt32Array(_taken.keys())), _run.bounds(), span)
	if is_first:
		_emit(&"started")
	for agent: int in assigned:
		_emit(&"character_assigned", agent, get_character(agent))
	for event: Dictionary in frame.events:
		_emit(_SIGNALS[event.kind], event)
	if frame.lost > 0:
		_emit(&"events_lost", frame.lost)
	_emit(&"ticked")


func _begin() -> void:
	info = _run.scenario()
	for note: String in info.notes:
		print("%s: %s" % [name, note])
	_figures = Figures.new(info.agents, figure_mesh, info.groups, group_colors)
	_characters = Characters.new(self, _run)
	add_child(_figures, false, INTERNAL_MODE_BACK)
	add_child(_characters, false, INTERNAL_MODE_BACK)
