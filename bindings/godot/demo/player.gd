extends CharacterBody3D
## The player's own body, which Godot's physics moves. The crowd is only told where it is.

## In metres a second, and in radians a second.
const SPEED := 3.0
const TURN := 2.2

@onready var _animations: AnimationPlayer = $Figure/AnimationPlayer


func _physics_process(delta: float) -> void:
	rotate_y(TURN * delta * (_held(KEY_A, KEY_LEFT) - _held(KEY_D, KEY_RIGHT)))
	var ahead := _held(KEY_W, KEY_UP) - _held(KEY_S, KEY_DOWN)
	velocity = -basis.z * SPEED * ahead + Vector3.UP * velocity.y + get_gravity() * delta
	move_and_slide()
	_animations.play("walk" if ahead else "idle", 0.2, 1.8 if ahead else 1.0)


static func _held(key: Key, other: Key) -> float:
	return 1.0 if Input.is_physical_key_pressed(key) or Input.is_physical_key_pressed(other) else 0.0
