extends "suite.gd"
## Plays the demo by its keys.


func press(key: Key, is_down := true) -> void:
	var event := InputEventKey.new()
	event.physical_keycode = key
	event.pressed = is_down
	Input.parse_input_event(event)
	Input.flush_buffered_events()


func test_the_player_climbs_talks_scares_and_builds() -> void:
	var market := add(preload("res://demo/market.tscn").instantiate())
	var crowd: MaddingCrowd = market.crowd
	var player: Node3D = market.player
	crowd.refused.connect(refusals.append)
	var frights := []
	crowd.emotion_felt.connect(func(event: Dictionary) -> void: if event.name == "fear": frights.append(event.agent))
	await crowd.started
	player.position = Vector3(-19, 0, 3)
	press(KEY_W)
	await until(func() -> bool: return player.position.z < -9)
	press(KEY_W, false)
	check(crowd.seconds > 0, "Time passes by itself.")
	crowd.playing = false
	await crowd.world().wait()
	await step(crowd, 300)
	check(absf((await position_of(crowd, 0)).y - 3.5) < 0.1 and market.sales > 5, market.sales)
	var heights: PackedFloat32Array = await crowd.read(range(crowd.info.agents), ["z"]).wait()
	check(Array(heights).filter(func(z: float) -> bool: return z > 3.4).size() > 20, "Some are on the gallery.")

	var stranger := crowd.get_agents_near(Vector3(5, 0, 9), 9)[0]
	player.position = crowd.get_agent(stranger).position + Vector3(0.4, 0, 0)
	press(KEY_E)
	var words: Label = market.get_node("Screen/Dialogue/Words")
	await until(words.is_visible_in_tree)
	check("Busy today" in words.text, words.text)
	press(KEY_1)
	await until(func() -> bool: return "How kind" in words.text)

	press(KEY_F)
	await step(crowd, 15)
	check(frights.size() > 10 and frights.any(func(agent: int) -> bool: return crowd.get_agent(agent).state == "fleeing"))
	player.position = Vector3(6, 0, 11)
	press(KEY_B)
	await step(crowd, 1)
	check((await crowd.spots("counter").wait()).size() == 5 and crowd.get_agents_near(Vector3(6, 0, 7.5), 0.6).is_empty())
	press(KEY_X)
	await get_tree().create_timer(0.1).timeout
	await step(crowd, 1)
	check((await crowd.spots("counter").wait()).size() == 4 and refusals.is_empty(), refusals)
