extends Node3D
## What every suite of tests needs. A test's nodes are children of its suite, and go with it.

## In seconds.
const PATIENCE := 240

var has_failed := false
## What the crowds of `crowd_of` have refused.
var refusals: Array[String]


func check(holds: bool, about: Variant = "") -> void:
	if not holds:
		has_failed = true
		push_error("A check failed. %s" % [about])


func until(holds: Callable) -> void:
	var end := Time.get_ticks_msec() + 1000 * PATIENCE
	while not holds.call() and Time.get_ticks_msec() < end:
		await get_tree().process_frame
	check(holds.call(), "It waited in vain.")


## A crowd of this scenario that is about to start, and that moves only when it is told to.
func crowd_of(text: String) -> MaddingCrowd:
	var crowd := MaddingCrowd.new()
	crowd.scenario = write("scenario%d.toml" % get_child_count(), text)
	crowd.playing = false
	crowd.refused.connect(refusals.append)
	add_child(crowd)
	return crowd


func write(file: String, text: String) -> String:
	FileAccess.open("user://" + file, FileAccess.WRITE).store_string(text)
	return "user://" + file


## Runs some ticks, and waits for their frame.
func step(crowd: MaddingCrowd, ticks: int) -> void:
	crowd.advance(ticks)
	# Replies come after the frames that were asked for before them.
	await crowd.remove_agents([]).wait()
	await get_tree().process_frame
	await get_tree().process_frame


func add(node: Node3D, at := Vector3.ZERO, parent: Node = self) -> Node3D:
	node.position = at
	parent.add_child(node, true)
	return node


func position_of(crowd: MaddingCrowd, agent: int) -> Vector3:
	var row: PackedFloat32Array = await crowd.read([agent], ["x", "z", "y"]).wait()
	return Vector3(row[0], row[1], row[2])
