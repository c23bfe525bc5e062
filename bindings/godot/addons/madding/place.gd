@tool
class_name MaddingPlace
extends MaddingFootprint
## A spot of one of the scenario's places or, if it has a [member size], the place's area.
##
## A spot that appears, moves or goes while the crowd runs changes the place, which then needs [code]spare[/code].
## An area is read only at the start.

## The place's name. By default it is the node's name in snake case, without a number at its end.
@export var place := ""


## The name of the place that a marker stands for.
static func name_of(marker: Marker3D) -> String:
	if marker is MaddingPlace and marker.place:
		return marker.place
	return String(marker.name).rstrip("0123456789_ ").to_snake_case()


func _color() -> Color:
	return Color(0.3, 0.7, 1.0, 0.4)
