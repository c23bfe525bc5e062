// Copies one buffer to another, to find how fast a shader can move memory at all.

@group(0) @binding(0) var<storage, read> source: array<vec4u>;
@group(0) @binding(1) var<storage, read_write> copy: array<vec4u>;

/// Vectors for each of the 64 threads of a workgroup.
const SHARE = 16u;

@compute @workgroup_size(64)
fn copy_all(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    for (var n = 0u; n < SHARE; n++) {
        let at = (group.x * SHARE + n) * 64u + lane;
        copy[at] = source[at];
    }
}
