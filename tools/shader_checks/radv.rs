//! Compiles a kernel with RADV, Mesa's driver for AMD GPUs, and reads the compiler's statistics.
//!
//! With `RADV_FORCE_FAMILY` set, RADV offers a null device: it compiles for that chip, and can run nothing.
//! The process is short, so no Vulkan object is destroyed.

use std::ffi::CString;

use ash::{ext, khr, vk};
use wgpu::naga::{
    self,
    back::{pipeline_constants::process_overrides, spv},
    proc::{BoundsCheckPolicies, BoundsCheckPolicy},
    valid::{Capabilities, ValidationFlags, Validator},
};

use crate::Result;

pub struct Statistics {
    /// As allocated. The scheduler takes more than are live, where that hides the wait for memory.
    pub vector_registers: u64,
    /// The most that are in use at once, before scheduling.
    pub live_vector_registers: u64,
    /// The same. RDNA allocates 128 to every wave, so that number would say nothing.
    pub live_scalar_registers: u64,
    pub spilled_vector_registers: u64,
    pub spilled_scalar_registers: u64,
    /// Memory off the chip, for spills and for private arrays that are too large for registers. For one wave.
    pub scratch_bytes: u64,
    pub code_bytes: u64,
    /// The occupancy: how many waves of 32 threads one SIMD can hold at once.
    pub waves_per_simd: u64,
}

pub struct Compiler {
    /// The chip and the version of Mesa.
    pub name: String,
    device: ash::Device,
    executables: khr::pipeline_executable_properties::Device,
    /// Keeps the Vulkan library loaded.
    _library: ash::Entry,
}

impl Compiler {
    pub fn open() -> Result<Self> {
        const NO_RADV: &str = "RADV offers no device; run this through scripts/kernel-stats";
        let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
        let instance = vk::InstanceCreateInfo::default().application_info(&application);
        // SAFETY, here and below: each call gets handles that are alive, and structures that outlive it.
        let library = unsafe { ash::Entry::load() }?;
        let instance = unsafe { library.create_instance(&instance, None) }.map_err(|_| NO_RADV)?;
        let chips = unsafe { instance.enumerate_physical_devices() }.map_err(|_| NO_RADV)?;
        let found = chips.into_iter().find_map(|chip| Some((chip, name_if_radv(&instance, chip)?)));
        let (chip, name) = found.ok_or(NO_RADV)?;

        // What wgpu enables, as far as it changes the code.
        let extensions = [khr::pipeline_executable_properties::NAME.as_ptr(), ext::robustness2::NAME.as_ptr()];
        let features = vk::PhysicalDeviceFeatures::default().robust_buffer_access(true);
        let mut robustness =
            vk::PhysicalDeviceRobustness2FeaturesEXT::default().robust_buffer_access2(true).robust_image_access2(true);
        let mut zeroing = vk::PhysicalDeviceVulkan13Features::default().shader_zero_initialize_workgroup_memory(true);
        let mut statistics =
            vk::PhysicalDevicePipelineExecutablePropertiesFeaturesKHR::default().pipeline_executable_info(true);
        let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
        let device = vk::DeviceCreateInfo::default()
            .queue_create_infos(&queues)
            .enabled_extension_names(&extensions)
            .enabled_features(&features)
            .push_next(&mut robustness)
            .push_next(&mut zeroing)
            .push_next(&mut statistics);
        let device = unsafe { instance.create_device(chip, &device, None) }?;
        let executables = khr::pipeline_executable_properties::Device::new(&instance, &device);
        Ok(Self { name, device, executables, _library: library })
    }

    /// None if the entry point is a vertex or a fragment shader.
    pub fn compile(&self, entry: &str, source: &str) -> Result<Option<Statistics>> {
        let Some(kernel) = translate(entry, source)? else { return Ok(None) };
        let (device, name) = (&self.device, CString::new(entry)?);
        let set = vk::DescriptorSetLayoutCreateInfo::default().bindings(&kernel.bindings);
        let sets = [unsafe { device.create_descriptor_set_layout(&set, None) }?];
        let layout = vk::PipelineLayoutCreateInfo::default().set_layouts(&sets);
        let module = vk::ShaderModuleCreateInfo::default().code(&kernel.spirv);
        let stage = vk::PipelineShaderStageCreateInfo::default()
            .stage(vk::ShaderStageFlags::COMPUTE)
            .module(unsafe { device.create_shader_module(&module, None) }?)
            .name(&name);
        let pipeline = vk::ComputePipelineCreateInfo::default()
            .flags(vk::PipelineCreateFlags::CAPTURE_STATISTICS_KHR)
            .layout(unsafe { device.create_pipeline_layout(&layout, None) }?)
            .stage(stage);
        let pipelines = unsafe { device.create_compute_pipelines(vk::PipelineCache::null(), &[pipeline], None) };
        self.statistics(pipelines.map_err(|(_, error)| error)?[0]).map(Some)
    }

    fn statistics(&self, pipeline: vk::Pipeline) -> Result<Statistics> {
        let executable = vk::PipelineExecutableInfoKHR::default().pipeline(pipeline);
        let all = unsafe { self.executables.get_pipeline_executable_statistics(&executable) }?;
        let read = |name: &str| {
            let found = all.iter().find(|statistic| {
                statistic.format == vk::PipelineExecutableStatisticFormatKHR::UINT64
                    && statistic.name_as_c_str().is_ok_and(|its| its.to_bytes() == name.as_bytes())
            });
            // SAFETY: the format says which field of the union is set.
            found.map(|statistic| unsafe { statistic.value.u64 }).ok_or(format!("RADV does not report `{name}`"))
        };
        Ok(Statistics {
            vector_registers: read("VGPRs")?,
            live_vector_registers: read("Pre-Sched VGPRs")?,
            live_scalar_registers: read("Pre-Sched SGPRs")?,
            spilled_vector_registers: read("Spilled VGPRs")?,
            spilled_scalar_registers: read("Spilled SGPRs")?,
            scratch_bytes: read("Scratch size")?,
            code_bytes: read("Code size")?,
            waves_per_simd: read("Subgroups per SIMD")?,
        })
    }
}

fn name_if_radv(instance: &ash::Instance, chip: vk::PhysicalDevice) -> Option<String> {
    let mut driver = vk::PhysicalDeviceDriverProperties::default();
    let mut properties = vk::PhysicalDeviceProperties2::default().push_next(&mut driver);
    unsafe { instance.get_physical_device_properties2(chip, &mut properties) };
    let name = properties.properties.device_name_as_c_str().ok()?.to_string_lossy().into_owned();
    let version = driver.driver_info_as_c_str().ok()?.to_string_lossy();
    (driver.driver_id == vk::DriverId::MESA_RADV).then(|| format!("{name}, by {version}"))
}

struct Kernel {
    spirv: Vec<u32>,
    bindings: Vec<vk::DescriptorSetLayoutBinding<'static>>,
}

/// As wgpu's Vulkan backend does. None if the entry point is not a compute kernel.
fn translate(entry: &str, source: &str) -> Result<Option<Kernel>> {
    let module = naga::front::wgsl::parse_str(source).map_err(|error| error.emit_to_string(source))?;
    let info = Validator::new(ValidationFlags::all(), Capabilities::default()).validate(&module);
    let info = info.map_err(|error| error.emit_to_string(source))?;
    let index = module.entry_points.iter().position(|point| point.name == entry);
    let index = index.ok_or("the shader has no entry point of that name")?;
    let stage = module.entry_points[index].stage;
    if stage != naga::ShaderStage::Compute {
        return Ok(None);
    }

    let mut bindings = Vec::new();
    for (handle, variable) in module.global_variables.iter() {
        if let Some(place) = variable.binding.filter(|_| !info.get_entry_point(index)[handle].is_empty()) {
            let binding = vk::DescriptorSetLayoutBinding::default()
                .binding(place.binding)
                .descriptor_type(descriptor_type(&module, variable))
                .descriptor_count(1)
                .stage_flags(vk::ShaderStageFlags::COMPUTE);
            bindings.push(binding);
        }
    }

    let (module, info) = process_overrides(&module, &info, Some((stage, entry)), &Default::default())?;
    let pipeline = spv::PipelineOptions { shader_stage: stage, entry_point: entry.to_owned() };
    Ok(Some(Kernel { spirv: spv::write_vec(&module, &info, &spirv_options(), Some(&pipeline))?, bindings }))
}

/// What wgpu chooses on RADV for a module with the runtime checks that `src/gpu/program.rs` asks for.
fn spirv_options() -> spv::Options<'static> {
    spv::Options {
        lang_version: (1, 6),
        flags: spv::WriterFlags::LABEL_VARYINGS | spv::WriterFlags::FORCE_POINT_SIZE,
        // The device's robust access checks buffers and images.
        bounds_check_policies: BoundsCheckPolicies {
            index: BoundsCheckPolicy::Restrict,
            buffer: BoundsCheckPolicy::Unchecked,
            image_load: BoundsCheckPolicy::Unchecked,
            binding_array: BoundsCheckPolicy::Unchecked,
        },
        zero_initialize_workgroup_memory: spv::ZeroInitializeWorkgroupMemoryMode::Native,
        force_loop_bounding: false,
        emit_int_div_checks: true,
        // Keeps the shader's own binding numbers.
        fake_missing_bindings: true,
        ..Default::default()
    }
}

fn descriptor_type(module: &naga::Module, variable: &naga::GlobalVariable) -> vk::DescriptorType {
    use naga::{AddressSpace, ImageClass, TypeInner};
    match (variable.space, &module.types[variable.ty].inner) {
        (AddressSpace::Uniform, _) => vk::DescriptorType::UNIFORM_BUFFER,
        (_, TypeInner::Image { class: ImageClass::Storage { .. }, .. }) => vk::DescriptorType::STORAGE_IMAGE,
        (_, TypeInner::Image { .. }) => vk::DescriptorType::SAMPLED_IMAGE,
        (_, TypeInner::Sampler { .. }) => vk::DescriptorType::SAMPLER,
        _ => vk::DescriptorType::STORAGE_BUFFER,
    }
}
