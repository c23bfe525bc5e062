//! Compiled shaders, cached on their device by source, and bound to buffers by name.

use std::{
    borrow::Cow,
    collections::HashMap,
    sync::{Arc, Mutex, OnceLock, PoisonError, atomic::AtomicBool},
};

use wgpu::naga;
use xxhash_rust::xxh3::xxh3_128;

use super::{Gpu, fold::fold, prune::prune};
use crate::error::{Error, Result};

/// Gives the resource for the name of a shader's variable.
pub(crate) type Resources<'a> = dyn Fn(&str) -> Option<wgpu::BindingResource<'a>> + 'a;

/// A result that the first thread to ask computes. Other threads wait for it.
type Once<T> = OnceLock<Result<T>>;

/// Shared, so that the list is not locked while a program compiles.
type Entry = Arc<Once<Arc<Program>>>;

/// An LRU cache of a device's programs, keyed by the hash of the source. The most recently used is last.
#[derive(Default)]
pub(super) struct Programs(Mutex<Vec<(u128, Entry)>>);

impl Programs {
    /// Enough for about ten scenarios. Without a limit, a long sweep over formulas would fill the memory.
    const MOST: usize = 256;

    fn entry(&self, hash: u128) -> Entry {
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let entry = all.iter().position(|kept| kept.0 == hash).map(|n| all.remove(n).1).unwrap_or_default();
        if all.len() == Self::MOST {
            all.remove(0);
        }
        all.push((hash, Arc::clone(&entry)));
        entry
    }
}

/// A shader module, and the pipelines of those of its entry points that have been asked for.
pub(crate) struct Program {
    pub module: wgpu::ShaderModule,
    pub(super) source: String,
    entries: HashMap<String, EntryPoint>,
}

struct EntryPoint {
    /// The names of the variables that it uses, and their bindings.
    uses: Vec<(String, u32)>,
    pipeline: Once<wgpu::ComputePipeline>,
    /// Whether the driver is known to have finished compiling it.
    is_warm: AtomicBool,
}

impl Program {
    /// The program for this source, from the device's cache or else newly compiled.
    pub fn of(gpu: &Gpu, label: &str, source: &str) -> Result<Arc<Self>> {
        let source = prune(source);
        let entry = gpu.shared.programs.entry(xxh3_128(source.as_bytes()));
        entry.get_or_init(|| Self::compile(gpu, label, &source).map(Arc::new)).clone()
    }

    fn compile(gpu: &Gpu, label: &str, source: &str) -> Result<Self> {
        let bug = |report: String| {
            Error::gpu(format!("the `{label}` shader is invalid, which is a bug in madding\n{report}"))
        };
        let mut parsed = naga::front::wgsl::parse_str(source).map_err(|error| bug(error.emit_to_string(source)))?;
        let mut validator =
            naga::valid::Validator::new(naga::valid::ValidationFlags::all(), naga::valid::Capabilities::default());
        let mut validate = |module: &_| validator.validate(module).map_err(|error| bug(error.emit_to_string(source)));
        validate(&parsed)?;
        fold(&mut parsed);
        let info = validate(&parsed)?;
        let entry_point = |(n, entry): (usize, &naga::EntryPoint)| {
            let used = parsed.global_variables.iter().filter(|it| !info.get_entry_point(n)[it.0].is_empty());
            let uses = used.filter_map(|(_, it)| Some((it.name.clone()?, it.binding?.binding))).collect();
            (entry.name.clone(), EntryPoint { uses, pipeline: Once::new(), is_warm: AtomicBool::new(false) })
        };
        let entries = parsed.entry_points.iter().enumerate().map(entry_point).collect();
        let descriptor =
            wgpu::ShaderModuleDescriptor { label: Some(label), source: wgpu::ShaderSource::Naga(Cow::Owned(parsed)) };
        let checks = wgpu::ShaderRuntimeChecks { force_loop_bounding: false, ..wgpu::ShaderRuntimeChecks::checked() };
        // SAFETY: the one check given up is the counter that wgpu adds to every loop in case it is endless.
        // The loops in `shaders/` are bounded, and so are the only generated ones, which `Stores::loops` writes.
        let module = unsafe { gpu.device.create_shader_module_trusted(descriptor, checks) };
        gpu.check().map(|()| Self { module, source: source.to_owned(), entries })
    }

    /// The names of the variables that an entry point needs bound.
    pub(super) fn uses(&self, entry: &str) -> impl Iterator<Item = &str> {
        self.entries[entry].uses.iter().map(|(name, _)| name.as_str())
    }

    pub(super) fn is_warm(&self, entry: &str) -> &AtomicBool {
        &self.entries[entry].is_warm
    }

    /// Binds what these entry points use.
    pub fn bind(
        &self,
        gpu: &Gpu,
        entries: &[&str],
        layout: &wgpu::BindGroupLayout,
        resources: &Resources,
    ) -> Result<wgpu::BindGroup> {
        let used: HashMap<_, _> = entries.iter().flat_map(|&entry| self.entries[entry].uses.clone()).collect();
        bind(gpu, entries.first().copied(), layout, &Vec::from_iter(used), resources)
    }

    pub fn pipeline(&self, gpu: &Gpu, entry: &str) -> Result<wgpu::ComputePipeline> {
        let create = || {
            let pipeline = gpu.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(entry),
                layout: None,
                module: &self.module,
                entry_point: Some(entry),
                // Each kernel clears the workgroup memory that it needs. Otherwise idle workgroups would clear it all.
                compilation_options: wgpu::PipelineCompilationOptions {
                    zero_initialize_workgroup_memory: false,
                    ..Default::default()
                },
                cache: None,
            });
            gpu.check().inspect(|()| gpu.count_pipeline()).map(|()| pipeline)
        };
        self.entries[entry].pipeline.get_or_init(create).clone()
    }

    pub fn kernel(&self, gpu: &Gpu, entry: &str, workgroups: u32, resources: &Resources) -> Result<Kernel> {
        let pipeline = self.pipeline(gpu, entry)?;
        let bindings = self.bind(gpu, &[entry], &pipeline.get_bind_group_layout(0), resources)?;
        // Folded into rows where one dimension is not enough; `thread_index` in the shaders undoes it.
        let rows = workgroups.div_ceil(gpu.device.limits().max_compute_workgroups_per_dimension).max(1);
        let uses = self.entries[entry].uses.as_slice().into();
        Ok(Kernel { pipeline, bindings, uses, workgroups: [workgroups.div_ceil(rows), rows] })
    }
}

/// `uses` has the name and the binding of each variable.
fn bind(
    gpu: &Gpu,
    label: Option<&str>,
    layout: &wgpu::BindGroupLayout,
    uses: &[(String, u32)],
    resources: &Resources,
) -> Result<wgpu::BindGroup> {
    let binding = |(name, binding): &(String, u32)| match resources(name) {
        Some(resource) => Ok(wgpu::BindGroupEntry { binding: *binding, resource }),
        None => Err(Error::gpu(format!("nothing is bound to `{name}`, which is a bug in madding"))),
    };
    let entries = &uses.iter().map(binding).collect::<Result<Vec<_>>>()?;
    let group = gpu.device.create_bind_group(&wgpu::BindGroupDescriptor { label, layout, entries });
    gpu.check().map(|()| group)
}

/// An entry point, ready to dispatch.
#[derive(Clone)]
pub(crate) struct Kernel {
    pipeline: wgpu::ComputePipeline,
    bindings: wgpu::BindGroup,
    uses: Arc<[(String, u32)]>,
    workgroups: [u32; 2],
}

impl Kernel {
    /// For when a buffer has been replaced.
    pub fn bind_again(&mut self, gpu: &Gpu, resources: &Resources) -> Result<()> {
        self.bindings = bind(gpu, None, &self.pipeline.get_bind_group_layout(0), &self.uses, resources)?;
        Ok(())
    }

    pub(super) fn dispatch(&self, pass: &mut wgpu::ComputePass) {
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.bindings, &[]);
        pass.dispatch_workgroups(self.workgroups[0], self.workgroups[1], 1);
    }

    /// Dispatches no workgroups and waits, which makes a software adapter finish compiling the kernel.
    pub(super) fn warm_up(&self, gpu: &Gpu) -> Result<()> {
        gpu.wait(gpu.submit(|encoder| dispatch(encoder, [&Self { workgroups: [0, 1], ..self.clone() }])))
    }
}

/// Runs the kernels one after another.
pub(crate) fn dispatch<'a>(encoder: &mut wgpu::CommandEncoder, kernels: impl IntoIterator<Item = &'a Kernel>) {
    let mut pass = encoder.begin_compute_pass(&Default::default());
    kernels.into_iter().for_each(|kernel| kernel.dispatch(&mut pass));
}
