extends "suite.gd"
## How a scene's nodes become a crowd's level, places and obstacles, and how the crowd is shown.

const ERRAND := """format = 1
places.goal.spare = 1
groups.all = { count = 12, spawn = "home" }
actions.go = { go = "goal", score = 1, seconds = 600 }
"""


## A floor of 20 x 8 m whose top is 2 m up, away from the origin and mirrored.
func floor_in(parent: Node3D) -> void:
	var slab: MeshInstance3D = add(MeshInstance3D.new(), Vector3(110, 1.5, -50), parent)
	slab.mesh = BoxMesh.new()
	slab.scale = Vector3(-20, 1, 8)


func errand(level: Node3D) -> MaddingCrowd:
	var crowd := crowd_of(ERRAND)
	crowd.level = level
	var home: MaddingPlace = add(MaddingPlace.new(), Vector3(103, 2, -50))
	home.place = "home"
	home.size = Vector2(4, 6)
	add(Marker3D.new(), Vector3(117, 2, -50), crowd).name = "Goal2"
	return crowd


func count_near(crowd: MaddingCrowd, x: float) -> int:
	return crowd.get_agents_near(Vector3(x, 2, -50), 3.5).size()


func test_meshes_markers_and_obstacles_make_the_world_and_a_save_keeps_them() -> void:
	var level := add(Node3D.new())
	floor_in(level)
	var crowd := errand(level)
	var wall: MaddingObstacle = add(MaddingObstacle.new(), Vector3(110, 2, -50), level)
	wall.size = Vector2(10, 1)
	wall.rotate_y(PI / 2)
	crowd.hide()
	crowd.advance()
	check(await crowd.world().wait() == {}, "A reply from before the start is that of its own call.")
	await step(crowd, 200)
	check(count_near(crowd, 103) == 12, "The wall keeps them at home.")

	var saved: PackedByteArray = await crowd.save().wait()
	var before: String = await crowd.state_hash().wait()
	crowd.start(saved.slice(0, 9))
	check(await crowd.state_hash().wait() == before and "not what `save` gave" in refusals.pop_back())
	crowd.start(saved)
	crowd.advance(0)
	check(await crowd.state_hash().wait() == before)
	wall.hide()
	await step(crowd, 200)
	check(count_near(crowd, 117) == 12, "They have reached the goal.")

	crowd.get_node("Goal2").position.x = 108
	await step(crowd, 200)
	check(count_near(crowd, 108) == 12 and refusals.is_empty(), refusals)
	add(MaddingObstacle.new()).name = "Stray"
	await step(crowd, 1)
	check(refusals.size() == 1 and refusals[0].begins_with("../Stray: cannot add the obstacle"), refusals)


func test_a_baked_navigation_region_is_a_level_and_agents_stand_on_the_ground_below_it() -> void:
	var region: NavigationRegion3D = add(NavigationRegion3D.new())
	floor_in(region)
	region.get_child(0).scale.x = 20
	var geometry := NavigationMeshSourceGeometryData3D.new()
	geometry.add_faces(BoxMesh.new().get_faces(), region.get_child(0).transform)
	region.navigation_mesh = NavigationMesh.new()
	NavigationServer3D.bake_from_source_geometry_data(region.navigation_mesh, geometry)
	check(region.navigation_mesh.get_vertices()[0].y > 2.1, "The baked mesh hovers.")
	var crowd := errand(region)
	await step(crowd, 200)
	check(count_near(crowd, 117) == 12 and absf((await position_of(crowd, 0)).y - 2) < 0.06, await position_of(crowd, 0))


func test_figures_glide_and_the_nearest_are_swapped_for_characters() -> void:
	var level := add(Node3D.new())
	floor_in(level)
	var crowd := errand(level)
	crowd.character_scene = preload("res://demo/townsperson.tscn")
	crowd.character_count = 3
	crowd.viewer = add(Node3D.new(), Vector3(110, 2, -50))
	crowd.set_column(range(12), "pleasantness", 0.9)
	await step(crowd, 29)
	await step(crowd, 1)
	var shown := range(12).filter(crowd.get_character)
	var buffer: PackedFloat32Array = crowd.get_node("Figures").multimesh.buffer
	check(shown.size() == 3 and crowd.get_agents_near(crowd.viewer.position, 99)[0] in shown, shown)
	for agent: int in 12:
		var at := Vector3(buffer[20 * agent + 3], buffer[20 * agent + 7], buffer[20 * agent + 11])
		check(at == (Vector3.ZERO if agent in shown else await position_of(crowd, agent)), at)

	var character := crowd.get_character(shown[0])
	await until(crowd.get_node("Figures").is_still)
	var from := character.global_position
	await step(crowd, 1)
	await until(crowd.get_node("Figures").is_still)
	var to := await position_of(crowd, shown[0])
	check(crowd._run.transform_of(shown[0], 0.25).origin.is_equal_approx(to.lerp(from, 0.25)))
	check(from.distance_to(to) > 0.05 and character.global_position.is_equal_approx(to), [from, to])
	check(character.basis.z.x > 0.8 and character.get_node("AnimationPlayer").current_animation == "walk")
	check(character.get_node("AnimationPlayer").speed_scale == 0, "It does not walk on the spot while time stands still.")
	check(character.get_node("Body/Face").get("blend_shapes/mouthSmileLeft") > 0.5)

	crowd.hide()
	check(not character.is_visible_in_tree())
	character.free()
	await step(crowd, 1)
	check(range(12).filter(crowd.get_character).size() == 3)
	crowd.viewer.position.x = 0
	await step(crowd, 1)
	check(range(12).filter(crowd.get_character).is_empty() and refusals.is_empty(), refusals)
