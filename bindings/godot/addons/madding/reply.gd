class_name MaddingReply
extends RefCounted
## The result of a call on a [MaddingCrowd], which comes in a later frame.
##
## [codeblock]
## var speech = await crowd.talk(agent).wait()
## [/codeblock]

signal finished(value: Variant)

var is_finished := false
## Null if the call was refused. A call that has no other result gives true.
var value: Variant
## Why the call was refused, or an empty string.
var error := ""
## For a change of the scene, the path of the node that it is about.
var subject := ""
## What the crowd makes the value from.
var convert: Callable


## Use it with [code]await[/code]. It gives the value.
func wait() -> Variant:
	if not is_finished:
		await finished
	return value


## Gives it its result at the end of the frame, when nothing of the crowd's is under way.
func finish(result: Variant, refusal: String) -> void:
	_finish.call_deferred(result, refusal, self)


## A deferred call does not keep its object alive, but it keeps its arguments.
func _finish(result: Variant, refusal: String, _kept: MaddingReply) -> void:
	value = convert.call(result) if convert and not refusal else result
	error = refusal
	is_finished = true
	finished.emit(value)
