extends SceneTree
## Runs each method of the suites whose name starts with `test_`. scripts/test-godot starts it.

const SUITES: Array[GDScript] = [preload("test_calls.gd"), preload("test_scenes.gd"), preload("test_demo.gd")]


func _initialize() -> void:
	await process_frame
	var wanted := "".join(OS.get_cmdline_user_args())
	var failures := 0
	for script: GDScript in SUITES:
		for method: Dictionary in script.get_script_method_list():
			if method.name.begins_with("test_") and (not wanted or wanted in method.name):
				var suite: Node = script.new()
				root.add_child(suite)
				await suite.call(method.name)
				print("%s ... %s" % [method.name, "FAILED" if suite.has_failed else "ok"])
				failures += int(suite.has_failed)
				suite.queue_free()
				await suite.tree_exited
	await process_frame
	quit(mini(failures, 1))
