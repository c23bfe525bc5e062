extends Node3D
## The demo's game: walk through the crowd, talk to someone, cause a scare, and build a stall.

const STALL := preload("stall.tscn")
const KEYS := "WASD  walk      E  talk      F  cause a scare      B  build a stall      X  clear it"
## In metres.
const EARSHOT := 3.0
const SCARE_RADIUS := 9.0

var sales := 0
## The agent that the player is talking to, or -1.
var listener := -1

var _built: Array[Node3D]
## The player's own agent.
var _me := -1

@onready var crowd: MaddingCrowd = $Crowd
@onready var player: CharacterBody3D = $Player
@onready var _status: Label = $Screen/Status
@onready var _dialogue: Control = $Screen/Dialogue
@onready var _words: Label = $Screen/Dialogue/Words


func _ready() -> void:
	crowd.group_colors = {"shoppers": Color(0.75, 0.3, 0.35), "idlers": Color(0.2, 0.6, 0.4)}
	crowd.action_completed.connect(func(event: Dictionary) -> void: sales += int(event.name == "buy"))
	await crowd.started
	_me = crowd.info.first_ids.player
	crowd.take_over(_me, player)


func _process(_delta: float) -> void:
	if crowd.is_running():
		_status.text = "%s\n%d people, %d sales" % [KEYS, crowd.info.agents, sales]
	else:
		_status.text = crowd.error if crowd.error else "The crowd is coming: %d%%" % (100 * crowd.get_progress().share)
	if listener >= 0 and crowd.get_agent(listener).position.distance_to(player.position) > 2 * EARSHOT:
		_end_talk()


func _unhandled_key_input(event: InputEvent) -> void:
	if not event.is_pressed() or event.is_echo() or not crowd.is_running():
		return
	match event.physical_keycode:
		KEY_E:
			_talk()
		KEY_1, KEY_2, KEY_3, KEY_4:
			_answer(event.physical_keycode - KEY_0)
		KEY_F:
			_end_talk()
			crowd.inject_at("scare", player.position, SCARE_RADIUS)
		KEY_B:
			# The stall is a MaddingObstacle with a MaddingPlace in it, so adding it to the scene is all that it takes.
			_built.append(STALL.instantiate())
			_built.back().transform = player.transform.translated_local(Vector3.FORWARD * 3.5)
			add_child(_built.back())
		KEY_X when _built:
			_built.pop_back().queue_free()


func _talk() -> void:
	_end_talk()
	var near := crowd.get_agents_near(player.position, EARSHOT)
	near.erase(_me)
	if near:
		listener = near[0]
		crowd.order([listener], "listen")
		_show(await crowd.talk(listener).wait())


func _answer(number: int) -> void:
	if listener >= 0 and ("\n%d " % number) in _words.text:
		_show(await crowd.answer(listener, number).wait())


func _show(speech: Variant) -> void:
	if speech == null or listener < 0:
		_end_talk()
		return
	_words.text = "“%s”" % speech.words
	for answer: Dictionary in speech.answers:
		_words.text += "\n%d   %s" % [answer.number, answer.words]
	_dialogue.show()


func _end_talk() -> void:
	if listener >= 0:
		crowd.order([listener], "stroll")
	listener = -1
	_dialogue.hide()
