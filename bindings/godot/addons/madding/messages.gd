@tool
extends RefCounted
## Puts madding's messages in Godot's terms: nodes and properties, in place of the settings that are made from them.

const Fixtures := preload("fixtures.gd")

const _REWORDED: Dictionary[String, String] = {
	"set `world.editable = true`": "turn the crowd's Editable on",
	# What an id that is out of range becomes.
	" 4294967295": " of that number",
}


static func reworded(message: String, crowd: MaddingCrowd) -> String:
	for words: String in _REWORDED:
		message = message.replace(words, _REWORDED[words])
	if "has no shape" in message:
		message += "\nhelp: or name a Marker3D below the crowd, or a MaddingPlace, after it"
	var origin := "the crowd's Settings or markers"
	for marker: Marker3D in Fixtures.markers_of(crowd):
		if "the spot at %.1f, %.1f " % [marker.global_position.x, marker.global_position.z] in message:
			origin = Fixtures.key_of(crowd, marker)
	return RegEx.create_from_string(r"^option:\d+:\d+").sub(message, origin)
