//! Compiled shaders, bound to buffers by name.

use wgpu::naga;

use super::Gpu;
use crate::error::{Error, Result};

/// Gives the resource for the name of a shader's variable.
pub(crate) type Resources<'a> = dyn Fn(&str) -> Option<wgpu::BindingResource<'a>> + 'a;

/// A shader module, and which variables each of its entry points uses.
pub(crate) struct Program {
    pub module: wgpu::ShaderModule,
    parsed: naga::Module,
    info: naga::valid::ModuleInfo,
}

impl Program {
    pub fn new(gpu: &Gpu, label: &str, source: &str) -> Result<Self> {
        let bug = |report: String| {
            Error::gpu(format!("the `{label}` shader is invalid, which is a bug in madding\n{report}"))
        };
        let parsed = naga::front::wgsl::parse_str(source).map_err(|error| bug(error.emit_to_string(source)))?;
        let mut validator =
            naga::valid::Validator::new(naga::valid::ValidationFlags::all(), naga::valid::Capabilities::default());
        let info = validator.validate(&parsed).map_err(|error| bug(error.emit_to_string(source)))?;
        let descriptor =
            wgpu::ShaderModuleDescriptor { label: Some(label), source: wgpu::ShaderSource::Wgsl(source.into()) };
        let checks = wgpu::ShaderRuntimeChecks { force_loop_bounding: false, ..wgpu::ShaderRuntimeChecks::checked() };
        // SAFETY: the one check given up is the counter that wgpu adds to every loop in case it is endless.
        // Every loop is in `shaders/` and is bounded; compiled formulas have none.
        let module = unsafe { gpu.device.create_shader_module_trusted(descriptor, checks) };
        gpu.check()?;
        Ok(Self { module, parsed, info })
    }

    /// Binds what these entry points use.
    pub fn bind(
        &self,
        gpu: &Gpu,
        entries: &[&str],
        layout: &wgpu::BindGroupLayout,
        resources: &Resources,
    ) -> Result<wgpu::BindGroup> {
        let is_used = |variable: naga::Handle<naga::GlobalVariable>| {
            let mut all = self.parsed.entry_points.iter().enumerate();
            all.any(|(n, entry)| {
                entries.contains(&entry.name.as_str()) && !self.info.get_entry_point(n)[variable].is_empty()
            })
        };
        let mut bindings = Vec::new();
        for (_, variable) in self.parsed.global_variables.iter().filter(|(handle, _)| is_used(*handle)) {
            if let (Some(name), Some(place)) = (&variable.name, &variable.binding) {
                let resource = resources(name)
                    .ok_or_else(|| Error::gpu(format!("nothing is bound to `{name}`, which is a bug in madding")))?;
                bindings.push(wgpu::BindGroupEntry { binding: place.binding, resource });
            }
        }
        let group = gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: entries.first().copied(),
            layout,
            entries: &bindings,
        });
        gpu.check().map(|()| group)
    }

    pub fn kernel(&self, gpu: &Gpu, entry: &str, workgroups: u32, resources: &Resources) -> Result<Kernel> {
        self.kernel_of(gpu, entry, self.pipeline(gpu, entry)?, workgroups, resources)
    }

    pub fn pipeline(&self, gpu: &Gpu, entry: &str) -> Result<wgpu::ComputePipeline> {
        let pipeline = gpu.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(entry),
            layout: None,
            module: &self.module,
            entry_point: Some(entry),
            compilation_options: Default::default(),
            cache: None,
        });
        gpu.check().map(|()| pipeline)
    }

    /// For an entry point that is compiled once, and bound to other buffers each time.
    pub fn kernel_of(
        &self,
        gpu: &Gpu,
        entry: &str,
        pipeline: wgpu::ComputePipeline,
        workgroups: u32,
        resources: &Resources,
    ) -> Result<Kernel> {
        let bindings = self.bind(gpu, &[entry], &pipeline.get_bind_group_layout(0), resources)?;
        // Folded into rows where one dimension is not enough; `thread_index` in the shaders undoes it.
        let rows = workgroups.div_ceil(gpu.device.limits().max_compute_workgroups_per_dimension).max(1);
        Ok(Kernel { pipeline, bindings, workgroups: [workgroups.div_ceil(rows), rows] })
    }
}

/// An entry point, ready to dispatch.
pub(crate) struct Kernel {
    pipeline: wgpu::ComputePipeline,
    bindings: wgpu::BindGroup,
    workgroups: [u32; 2],
}

impl Kernel {
    pub(super) fn dispatch(&self, pass: &mut wgpu::ComputePass) {
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.bindings, &[]);
        pass.dispatch_workgroups(self.workgroups[0], self.workgroups[1], 1);
    }
}

/// Runs the kernels one after another.
pub(crate) fn dispatch<'a>(encoder: &mut wgpu::CommandEncoder, kernels: impl IntoIterator<Item = &'a Kernel>) {
    let mut pass = encoder.begin_compute_pass(&Default::default());
    kernels.into_iter().for_each(|kernel| kernel.dispatch(&mut pass));
}
