extends "suite.gd"
## The methods and signals of MaddingCrowd.

const SHOP := """format = 1
world = { map = "shop.wkt", variables.takings = 0 }
parameters.price = 1
places.till = { spots = [[5, 4]], servers = 1, variables.stock = 9 }
groups.buyers = { count = 3, variables.hunger = 2 }
actions.buy = { go = "till", score = "price", seconds = 60 }
events = [{ name = "ring", injected = true, add.energy = 0.5 }]
dialogues.chat = { groups = "buyers", nodes.hi = { say = "Hi.", answers = [{ say = "Bye." }] } }
"""


func shop() -> MaddingCrowd:
	write("shop.wkt", "POLYGON ((0 0, 9 0, 9 9, 0 9, 0 0))")
	return crowd_of(SHOP)


func test_the_game_of_the_rust_example_comes_to_its_hash() -> void:
	var crowd := crowd_of(FileAccess.get_file_as_string(ProjectSettings.globalize_path("res://").path_join("../../examples/plaza.toml")))
	crowd.settings = ["seed=7"]
	crowd.start()
	var hand := add(Node3D.new())
	for tick: int in 200:
		hand.position = Vector3(tick / 8.0, 0, 10)
		match tick:
			0:
				crowd.steer([0], Vector3(20, 0, 15))
			20:
				crowd.set_column([1], "fright", 0.125)
				crowd.order([1], "cower")
			50:
				crowd.take_over(5, hand)
			80:
				crowd.give_back(5)
			100:
				crowd.add_agents("strollers", [Vector3(1, 0, 15)])
			120:
				add(MaddingObstacle.new(), Vector3(31, 0, 6)).size = Vector2(2, 2)
			150:
				crowd.inject_at("firecracker", Vector3(20, 0, 15), 8)
		crowd.advance()
	check(not crowd.is_running() and crowd.get_progress().share < 1, "None of that waited for the start.")
	check(await crowd.state_hash().wait() == OS.get_environment("MADDING_HASH"))
	check(refusals.is_empty(), refusals)


func test_a_game_reads_and_changes_a_shop_and_gets_signals() -> void:
	var crowd := shop()
	var events := []
	for it: Signal in [crowd.action_began, crowd.event_happened, crowd.said]:
		it.connect(func(event: Dictionary) -> void: events.append([event.kind, event.name, event.place, event.words]))
	crowd.columns = ["hunger"]
	get_tree().paused = true
	crowd.set_parameter("price", 3)
	crowd.last_decision(1)
	await step(crowd, 5)
	get_tree().paused = false
	check(crowd.info.places == PackedStringArray(["till"]) and crowd.get_progress().share == 1)
	var chosen: Dictionary = (await crowd.last_decision(1).wait()).alternatives[0]
	check(chosen.is_chosen and chosen.score == 3, chosen)
	crowd.inject("ring")
	crowd.set_world("world.takings", 2)
	crowd.set_spot("till", 0, "stock", 4)
	var speech: Dictionary = await crowd.talk(2).wait()
	check(speech.answers == [{"number": 1, "words": "Bye."}], speech)
	check(await crowd.answer(2, 1).wait() == null)
	await step(crowd, 100)
	check(events.count(["began", "buy", "till", ""]) == 3 and events.count(["happened", "ring", "", ""]) == 3, events)
	check(["said", "chat.hi", "", "Hi."] in events and await crowd.world().wait() == {"world.takings": 2.0})
	var till: Dictionary = (await crowd.spots("till").wait())[0]
	check(till.position == Vector3(5, 0, 4) and till.variables.stock == 4 and till.queue.size() == 2, till)
	var served := crowd.get_agent(crowd.get_agents_near(till.position, 9)[0])
	check(served.id == till.users[0] and served.state == "using" and served.action == "buy" and served.hunger == 2, served)
	check(served.position == await position_of(crowd, served.id))
	check(served.progress > 0 and crowd.get_agent(till.queue[0]).state == "queuing" and refusals.is_empty(), refusals)


func test_stale_ids_and_freed_nodes_get_errors() -> void:
	var crowd := shop()
	crowd.remove_agents([1])
	for reply: MaddingReply in [crowd.talk(1), crowd.order([3], "buy"), crowd.take_over(-1, self), crowd.take_over(0, null)]:
		check(await reply.wait() == null and reply.error in refusals, reply.error)
	var hand := add(Node3D.new(), Vector3(1, 0, 2))
	crowd.take_over(0, hand)
	await step(crowd, 30)
	check(crowd.get_agent(1).is_empty() and crowd.get_agent(-1).is_empty() and crowd.get_agent(99).is_empty())
	check(await position_of(crowd, 0) == hand.position and refusals.size() == 4, refusals)
	hand.free()
	await step(crowd, 30)
	check("has been freed" in refusals.back() and (await position_of(crowd, 0)).x > 2, refusals)

	check(await crowd.talk(1 << 40).wait() == null)
	crowd.take_over(2, self)
	crowd.remove_agents([2])
	check(await crowd.add_agents("buyers", [Vector3(8, 0, 8), Vector3(8, 0, 7)]).wait() == [1, 2])
	await step(crowd, 1)
	check((await position_of(crowd, 2)).x > 7, "The agent that has the id now is not taken over.")

	var reply := crowd.state_hash()
	crowd.free()
	check(await reply.wait() == null and reply.error == "the crowd has been freed")
	# This one is freed while it starts.
	crowd = shop()
	crowd.start()
	crowd.free()


func test_a_scenarios_error_names_its_line_and_fails_every_call() -> void:
	var crowd := crowd_of("format = 1\nworld.size = [9, 9]\ngroups.all.cont = 3")
	var reply := crowd.inject("bang")
	var message: String = await crowd.failed
	check(message.begins_with(crowd.scenario + ":3:") and "did you mean `count`" in message, message)
	check(await reply.wait() == null and reply.error == message and await crowd.world().wait() == null)
	var failures := []
	crowd.failed.connect(failures.append)
	crowd.start(PackedByteArray([1, 2, 3]))
	crowd.scenario = "res://nothing.toml"
	crowd.start()
	await until(func() -> bool: return failures.size() == 2)
	crowd.scenario = "hall"
	add(Marker3D.new(), Vector3(900, 0, 3), crowd).name = "Bench"
	crowd.start()
	check((await crowd.failed).begins_with("Bench: the spot at 900.0, 3.0"), crowd.error)
	check("not what `save` gave" in failures[0] and "there is no file" in failures[1], failures)
