@tool
extends RefCounted
## Gathers what a crowd starts from: its scenario and the files that it names, its level, and its markers.

const Fixtures := preload("fixtures.gd")
const Level := preload("level.gd")

## What `pack` starts its bytes with. It names their format.
const _MARK := "madding crowd 1"

var source := MaddingSource.new()
## Why there is nothing to start from, or an empty string.
var error := ""
## The obstacles and spots that the crowd starts with, as `Fixtures` describes them, and the id of each.
var placed := {}
var ids := {}

var _text := ""


func _init(crowd: MaddingCrowd, saved := PackedByteArray()) -> void:
	source.set_adapter(crowd.adapter)
	if not crowd.is_inside_tree():
		error = "the crowd must be in the tree to start"
	elif saved:
		_unpack(saved)
	else:
		_add_scenario(crowd.scenario)
		_add_level(crowd)
		_add_settings(crowd)


## `saved` is what `MaddingRun.save` gives.
static func pack(saved: Dictionary, fixtures: Dictionary) -> PackedByteArray:
	return _MARK.to_ascii_buffer() + var_to_bytes(saved.merged({"placed": fixtures}))


## The settings that give each place of the markers its shape.
static func place_settings(crowd: MaddingCrowd) -> Dictionary:
	var found := {}
	for marker: Marker3D in Fixtures.markers_of(crowd):
		var at := marker.global_position
		var key := "places.%s." % MaddingPlace.name_of(marker)
		# A flat map has no heights to pick from.
		var has_height: bool = crowd.level != null or at.y != 0
		if Fixtures.is_area(marker):
			var corners := Array(marker.get_corners()).map(func(it: Vector2) -> Array: return [it.x, it.y])
			found.get_or_add(key + "polygon", []).append_array(corners)
			if has_height:
				found[key + "elevation"] = at.y
		elif not marker is MaddingObstacle:
			found.get_or_add(key + "spots", []).append([at.x, at.z, at.y] if has_height else [at.x, at.z])
	return found


func _unpack(bytes: PackedByteArray) -> void:
	var saved: Variant = null
	if bytes.slice(0, _MARK.length()) == _MARK.to_ascii_buffer():
		saved = bytes_to_var(bytes.slice(_MARK.length()))
	if not saved is Dictionary or not saved.has_all(["snapshot", "ids", "placed"]):
		error = "these bytes are not what `save` gave, or are from a newer madding"
	else:
		error = source.set_snapshot(saved.snapshot)
		placed = saved.placed
		ids = saved.ids


func _add_scenario(scenario: String) -> void:
	var path := ResourceUID.ensure_path(scenario)
	if not scenario:
		error = "give the crowd a `scenario`"
	elif scenario.is_valid_ascii_identifier():
		source.set_built_in(scenario)
	elif not FileAccess.file_exists(path):
		error = "there is no file `%s`\nhelp: in an exported game, add `*.toml` to the export's filter of files" % path
	else:
		source.set_scenario(path, FileAccess.get_file_as_bytes(path))
		_text = FileAccess.get_file_as_string(path)
		# An exported game has no files on the disk, so any file that the scenario names goes with it.
		for quoted: RegExMatch in RegEx.create_from_string(r"""["']([^"'\n]+\.\w+)["']""").search_all(_text):
			var file := quoted.get_string(1)
			var beside := file if file.is_absolute_path() else path.get_base_dir().path_join(file)
			if FileAccess.file_exists(beside):
				source.add_file(file, FileAccess.get_file_as_bytes(beside))


func _add_level(crowd: MaddingCrowd) -> void:
	if crowd.level:
		var triangles := Level.triangles_of(crowd.level)
		source.set_level(triangles)
		if not triangles:
			error = "the level `%s` has no meshes" % crowd.level.name
		source.add_setting("world.navmesh", str(Level.is_baked(crowd.level)))


func _add_settings(crowd: MaddingCrowd) -> void:
	source.add_setting("embedded", "true")
	if crowd.editable:
		source.add_setting("world.editable", "true")
	if crowd.agents > 0:
		source.set_agents(crowd.agents)
	var shapes := place_settings(crowd)
	for key: String in shapes:
		if key.ends_with(".polygon") and shapes[key].size() > 4:
			error = "several nodes give the area of `%s`\nhelp: a place has one area" % key.get_slice(".", 1)
		if _text and not key.ends_with(".elevation") and not key.get_slice(".", 1) in _text + " ".join(crowd.settings):
			push_warning("%s: a node is named after the place `%s`, which the scenario never mentions." % [crowd.name, key.get_slice(".", 1)])
		source.add_setting(key, JSON.stringify(shapes[key]))
	# The spots of a place have ids in the order of their markers.
	var counts := {}
	for marker: Marker3D in Fixtures.markers_of(crowd):
		if not marker is MaddingObstacle and not Fixtures.is_area(marker):
			var key := Fixtures.key_of(crowd, marker)
			placed[key] = Fixtures.describe(marker)
			ids[key] = counts.get(placed[key].place, 0)
			counts[placed[key].place] = ids[key] + 1
	for setting: String in crowd.settings:
		if "=" in setting:
			source.add_setting(setting.get_slice("=", 0), setting.split("=", true, 1)[1])
		elif setting:
			error = "the setting `%s` is not KEY=VALUE" % setting
