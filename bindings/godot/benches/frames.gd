extends SceneTree
## What a `town` of 50,000 costs Godot's main thread, without drawing. docs/performance.md has the method.

const WARM_UP := 300
const TICKS := 160


func _initialize() -> void:
	await process_frame
	var crowd := MaddingCrowd.new()
	crowd.scenario = "town"
	crowd.agents = 50000
	crowd.playing = false
	crowd.character_scene = preload("res://demo/townsperson.tscn")
	crowd.viewer = Node3D.new()
	root.add_child(crowd)
	crowd.add_child(crowd.viewer)
	crowd.advance(WARM_UP)
	while crowd.ticks < WARM_UP and not crowd.error:
		await process_frame
	crowd.viewer.position = crowd.get_agent(0).position
	# This loop makes the node's calls itself, so that it can time them.
	process_frame.disconnect(crowd._poll)
	for is_connected: bool in [false, true]:
		if is_connected:
			crowd.action_completed.connect(func(_event: Dictionary) -> void: pass)
		var began := Time.get_ticks_usec()
		var spent := 0
		for tick: int in TICKS:
			spent += _microseconds(crowd.advance)
			while crowd._run.backlog() > 0:
				OS.delay_usec(200)
			spent += _microseconds(crowd._poll)
		var share := float(spent) / (Time.get_ticks_usec() - began - spent)
		print("%.2f ms a tick, %.3f of the tick's time; a signal is connected: %s" % [0.001 * spent / TICKS, share, is_connected])
		await process_frame
	quit()


func _microseconds(call: Callable) -> int:
	var began := Time.get_ticks_usec()
	call.call()
	return Time.get_ticks_usec() - began
