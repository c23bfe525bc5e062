@tool
extends RefCounted
## In the editor, keeps a crowd's `error` up to date. The check runs on another thread, and needs no GPU.

const Messages := preload("messages.gd")
const Setup := preload("setup.gd")

## In seconds: how often it looks for changes.
const _PERIOD := 1.0

var _crowd: MaddingCrowd
var _wait := 0.0
## What was last checked, but for the level's meshes. Those are checked again when the scene is saved.
var _checked := []
var _checking: MaddingSource


func _init(crowd: MaddingCrowd) -> void:
	_crowd = crowd


func forget() -> void:
	_checked = []


func update(delta: float) -> void:
	_wait -= delta
	if _checking:
		var verdict: Variant = _checking.take_verdict()
		if verdict != null:
			_checking = null
			_report(Messages.reworded(verdict, _crowd))
	elif _wait <= 0:
		_wait = _PERIOD
		_check_if_changed()


func _check_if_changed() -> void:
	var path := ResourceUID.ensure_path(_crowd.scenario)
	var contents := FileAccess.get_md5(path) if FileAccess.file_exists(path) else ""
	var now := [path, contents, _crowd.level, _crowd.agents, _crowd.editable, _crowd.settings.duplicate(), Setup.place_settings(_crowd)]
	if now == _checked:
		return
	_checked = now
	var setup := Setup.new(_crowd)
	if setup.error:
		_report(setup.error)
	else:
		_checking = setup.source
		_checking.begin_check()


func _report(error: String) -> void:
	_crowd.error = error
	_crowd.update_configuration_warnings()
