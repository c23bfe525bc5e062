@tool
extends RefCounted
## Turns a part of a scene into the triangles that madding finds the ground on.

## The nodes of this group, and those below them, are neither ground nor wall.
const IGNORED := &"madding_ignored"


static func is_baked(node: Node3D) -> bool:
	return node is NavigationRegion3D and node.navigation_mesh and node.navigation_mesh.get_polygon_count() > 0


## Three global corners for each triangle, clockwise from its front.
static func triangles_of(level: Node3D) -> PackedVector3Array:
	var triangles := PackedVector3Array()
	_add_node(level, triangles)
	return _navigation_triangles(level, triangles) if is_baked(level) else triangles


static func _add_node(node: Node, triangles: PackedVector3Array) -> void:
	var moves := node is CharacterBody3D or node is RigidBody3D or node is MaddingFootprint or node is MaddingCrowd
	if moves or node.is_in_group(IGNORED) or (node is Node3D and not node.visible):
		return
	if node is MeshInstance3D:
		_add_mesh(node.mesh, node.global_transform, triangles)
	elif node is MultiMeshInstance3D and node.multimesh:
		for n: int in node.multimesh.instance_count:
			_add_mesh(node.multimesh.mesh, node.global_transform * node.multimesh.get_instance_transform(n), triangles)
	elif node.is_class("GridMap") or (node.is_class("CSGShape3D") and node.is_root_shape()):
		var parts: Array = node.get_meshes()
		for n: int in range(0, parts.size(), 2):
			_add_mesh(parts[n + 1], node.global_transform * parts[n], triangles)
	for child: Node in node.get_children():
		_add_node(child, triangles)


static func _add_mesh(mesh: Mesh, transform: Transform3D, triangles: PackedVector3Array) -> void:
	if mesh:
		var corners := transform * mesh.get_faces()
		# A mirror turns each triangle over.
		if transform.basis.determinant() < 0:
			corners.reverse()
		triangles.append_array(corners)


static func _navigation_triangles(region: NavigationRegion3D, ground: PackedVector3Array) -> PackedVector3Array:
	var mesh := region.navigation_mesh
	var vertices := region.global_transform * mesh.get_vertices()
	var triangles := PackedVector3Array()
	for n: int in mesh.get_polygon_count():
		var polygon := mesh.get_polygon(n)
		for corner: int in range(2, polygon.size()):
			triangles.append_array([vertices[polygon[0]], vertices[polygon[corner - 1]], vertices[polygon[corner]]])
	return Transform3D(Basis(), Vector3.DOWN * _hover_of(triangles, ground)) * triangles


## A baked navigation mesh hovers over the ground. This is by how much, at the median of a sample of its triangles.
static func _hover_of(triangles: PackedVector3Array, ground: PackedVector3Array) -> float:
	const SAMPLES := 64
	var below := TriangleMesh.new()
	if not ground or not below.create_from_faces(ground):
		return 0.0
	var gaps: Array[float]
	for n: int in range(0, triangles.size(), 3 * maxi(floori(triangles.size() / (3.0 * SAMPLES)), 1)):
		var middle := (triangles[n] + triangles[n + 1] + triangles[n + 2]) / 3
		var hit := below.intersect_segment(middle + Vector3.UP * 0.1, middle + Vector3.DOWN)
		if hit:
			gaps.append(middle.y - hit.position.y)
	gaps.sort()
	return gaps[gaps.size() >> 1] if gaps else 0.0
