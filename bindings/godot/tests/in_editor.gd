@tool
extends Node3D
## Run in the editor: a crowd's warning follows its scenario's file, and the crowd does not start.


func _ready() -> void:
	if DisplayServer.get_name() != "headless":
		return
	var market := preload("res://demo/market.tscn").instantiate()
	var demo: MaddingCrowd = market.get_node("Crowd")
	demo.error = "not checked yet"
	add_child(market)
	await _shows(demo, "")
	market.free()

	var crowd := MaddingCrowd.new()
	crowd.scenario = "user://edited.toml"
	add_child(crowd)
	var start := "format = 1\nworld.size = [9, 9]\n"
	var cases: Dictionary[String, String] = {
		start + "groups.all.cont = 3": "user://edited.toml:3:12: unknown key `cont`",
		start + "groups.all.count = 3": "",
		start + "groups.all.count = 3000": "the capacity where they start is",
		"\u0001[[": "user://edited.toml:1:",
	}
	for text: String in cases:
		FileAccess.open(crowd.scenario, FileAccess.WRITE).store_string(text)
		await _shows(crowd, cases[text])
	print("test_a_scenarios_error_shows_in_the_editor ... done")
	get_tree().quit()


func _shows(crowd: MaddingCrowd, words: String) -> void:
	var is_shown := func() -> bool:
		var warnings := crowd._get_configuration_warnings()
		return warnings.size() == 1 and words in warnings[0] if words else warnings.is_empty()
	var end := Time.get_ticks_msec() + 120000
	while not is_shown.call() and Time.get_ticks_msec() < end:
		await get_tree().create_timer(0.1).timeout
	if not is_shown.call() or not Engine.is_editor_hint() or crowd.is_running():
		push_error("The editor shows `%s`, and not `%s`." % [crowd.error, words])
