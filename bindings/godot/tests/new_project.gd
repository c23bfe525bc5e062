extends SceneTree
## Follows the steps of docs/godot.md in a new project, with a level and a rigged human that are not ours.


func _initialize() -> void:
	await process_frame
	var level := MeshInstance3D.new()
	level.mesh = load("res://level.obj")
	var camera := Camera3D.new()
	camera.position = Vector3(0, 6, 8)
	var crowd := MaddingCrowd.new()
	crowd.scenario = "res://crowd.toml"
	crowd.level = level
	crowd.character_scene = load("res://human.glb")
	crowd.speed = 4
	for node: Node in [level, camera, crowd]:
		root.add_child(node)
	var ground := level.mesh.generate_triangle_mesh()
	var animations := {}
	while crowd.seconds < 30 and not crowd.error:
		await process_frame
		for agent: int in range(crowd.info.get("agents", 0)).filter(crowd.get_character):
			var character := crowd.get_character(agent)
			animations[character.find_child("AnimationPlayer").current_animation] = true
			if not ground.intersect_segment(character.position + Vector3.UP * 0.4, character.position + Vector3.DOWN * 0.4):
				push_error("Agent %d is off the ground, at %s." % [agent, character.position])
	var walked: Variant = await crowd.read(range(crowd.info.get("agents", 0)), ["walked"]).wait()
	if not walked or Array(walked).min() < 3 or not animations.has_all(["Walk", "Idle"]):
		push_error("They have walked %s m, with the animations %s." % [walked, animations.keys()])
	print("test_the_manuals_steps_give_a_walking_crowd ... done")
	quit()
