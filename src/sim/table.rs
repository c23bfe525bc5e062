//! Chosen columns of chosen agents, gathered on the GPU and read back without stalling it.

use wgpu::BufferUsages;

use super::Simulation;
use crate::{
    codegen::table,
    error::{Error, Result},
    gpu::{Download, Kernel, dispatch},
    schedule::{self, Each},
};

/// One row for each agent that was asked for, with one number for each column.
#[derive(Clone, Debug)]
pub struct Table {
    width: usize,
    values: Vec<f32>,
}

impl Table {
    pub(crate) fn empty() -> Self {
        Self { width: 1, values: Vec::new() }
    }

    /// The rows, in the order in which the agents were asked for.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[f32]> + DoubleEndedIterator {
        self.values.chunks(self.width)
    }

    /// All rows, one after another.
    pub fn values(&self) -> &[f32] {
        &self.values
    }
}

/// A [`Table`] that is being read back. It shows the moment of the request, even if the simulation runs on meanwhile.
#[must_use = "it has to be waited for"]
pub struct Pending {
    width: usize,
    /// None if the table has no rows.
    download: Option<Download>,
}

impl Pending {
    /// Whether [`wait`](Self::wait) would return at once.
    pub fn is_ready(&self) -> bool {
        self.download.as_ref().is_none_or(Download::is_ready)
    }

    /// Waits for the table. That includes the ticks submitted before the request, but no later ones.
    pub fn wait(self) -> Result<Table> {
        Ok(Table { width: self.width, values: self.words()? })
    }

    pub(super) fn words<T: bytemuck::Pod>(self) -> Result<Vec<T>> {
        self.download.map_or(Ok(Vec::new()), Download::wait)
    }
}

impl std::fmt::Debug for Pending {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Pending").finish_non_exhaustive()
    }
}

impl Simulation {
    /// Asks for these columns of every agent. A list of columns that has not been used recently compiles a shader.
    ///
    /// | Column | |
    /// |---|---|
    /// | `x`, `y` | Where it is, or where it left. |
    /// | `z` | The height of the ground there, which is 0 in a flat world. |
    /// | `vx`, `vy`, `walked` | Metres a second over the last tick, and metres so far. |
    /// | `present` | 1 while it is in the world, and else 0. |
    /// | `group`, `action` | Indices into [`groups`](crate::Scenario::groups), [`actions`](crate::Scenario::actions). |
    /// | `facing`, `state`, `progress`, `target_spot`, `gesture` and so on | What it is doing: see `docs/embedding.md`. |
    /// | `face.jawOpen` and so on | ARKit's 52 blendshapes, from 0 to 1. |
    /// | any other | As [`Agent::value`](crate::Agent::value). |
    ///
    /// [`Scenario::columns`](crate::Scenario::columns) lists them all. What an agent does not have is NaN.
    ///
    /// ```
    /// use madding::{Overrides, Scenario, Simulation};
    ///
    /// let mut simulation = Simulation::new(&Scenario::load("hall", &Overrides::new())?)?;
    /// simulation.submit(10)?;
    /// let pending = simulation.read(&["x", "y", "pleasantness"])?;
    /// simulation.submit(10)?;
    /// // The GPU is at work on the second ten ticks while this looks at the first.
    /// let table = pending.wait()?;
    /// assert_eq!(table.rows().len(), 150);
    /// # Ok::<(), madding::Error>(())
    /// ```
    pub fn read(&self, columns: &[&str]) -> Result<Pending> {
        self.gather(&self.cells(columns)?, None)
    }

    /// Like [`read`](Self::read), but only for these agents.
    pub fn read_of(&self, agents: &[u32], columns: &[&str]) -> Result<Pending> {
        agents.iter().try_for_each(|&agent| self.check_agent(agent))?;
        self.gather(&self.cells(columns)?, Some(agents))
    }

    /// Like [`read`](Self::read), but the rows stay on the device, as a vertex or storage buffer of `f32`s for drawing.
    ///
    /// It is filled before anything that is submitted to the queue later. The same columns always get the same buffer.
    #[cfg(feature = "host-device")]
    pub fn instance_buffer(&mut self, columns: &[&str]) -> Result<wgpu::Buffer> {
        let cells = self.cells(columns)?;
        let size = self.table_size(cells.len(), self.plan.agents)?;
        let new = || self.gpu.buffer("instances", size, BufferUsages::VERTEX);
        let buffer = self.tools.instances.entry(cells.clone()).or_insert_with(new).clone();
        if size > 0 {
            let kernels = self.filling(&buffer, &cells, None)?;
            self.gpu.submit(|encoder| dispatch(encoder, &kernels));
        }
        self.gpu.check().map(|()| buffer)
    }

    /// Like `read` followed by `wait`, but it uses the same buffers every time.
    pub(crate) fn read_into(&mut self, columns: &[&str], table: &mut Table) -> Result<()> {
        let cells = self.cells(columns)?;
        let size = self.table_size(cells.len(), self.plan.agents)?;
        table.width = cells.len();
        if size == 0 {
            table.values.clear();
            return Ok(());
        }
        let kept = self.tools.cells.take().filter(|kept| kept.size() == size);
        let buffer = kept.unwrap_or_else(|| self.gpu.buffer("cells", size, BufferUsages::empty()));
        let kernels = self.filling(&buffer, &cells, None)?;
        let buffer = self.tools.cells.insert(buffer);
        let copy = |encoder: &mut wgpu::CommandEncoder, staging: &wgpu::Buffer| {
            dispatch(encoder, &kernels);
            encoder.copy_buffer_to_buffer(buffer, 0, staging, 0, size);
        };
        self.tools.staging.fetch(&self.gpu, size, copy, &mut table.values)
    }

    fn cells(&self, columns: &[&str]) -> Result<Vec<String>> {
        /// Caps the columns, so that no table's shader takes long to compile.
        const MOST: usize = 1024;
        if !(1..=MOST).contains(&columns.len()) {
            return Err(Error::input(format!("a table has from 1 to {MOST} columns, not {}", columns.len())));
        }
        columns.iter().map(|name| table::cell(&self.scenario, name)).collect()
    }

    fn table_size(&self, columns: usize, rows: u64) -> Result<u64> {
        let (size, most) = (4 * columns as u64 * rows, self.gpu.buffer_limit());
        if size <= most {
            return Ok(size);
        }
        let message = format!("the table needs {} MiB, and the maximum is {} MiB", size.div_ceil(1 << 20), most >> 20);
        Err(Error::input(message).help("read fewer columns or agents at a time"))
    }

    /// `cells` are WGSL expressions for `table.wgsl`. If `agents` is None, it reads every agent.
    pub(super) fn gather(&self, cells: &[String], agents: Option<&[u32]>) -> Result<Pending> {
        let size = self.table_size(cells.len(), agents.map_or(self.plan.agents, |agents| agents.len() as u64))?;
        let download = || {
            let buffer = self.gpu.buffer("cells", size, BufferUsages::empty());
            let kernels = self.filling(&buffer, cells, agents)?;
            Download::begin(&self.gpu, size, |encoder, staging| {
                dispatch(encoder, &kernels);
                encoder.copy_buffer_to_buffer(&buffer, 0, staging, 0, size);
            })
        };
        Ok(Pending { width: cells.len(), download: (size > 0).then(download).transpose()? })
    }

    fn filling(&self, buffer: &wgpu::Buffer, cells: &[String], agents: Option<&[u32]>) -> Result<[Kernel; 2]> {
        let asked = agents.map(|agents| self.gpu.filled("asked", bytemuck::cast_slice(agents), BufferUsages::empty()));
        let own = Vec::from_iter(asked.iter().map(|asked| ("asked", asked)).chain([("cells", buffer)]));
        let step = schedule::entry("fill_table", "probes/table", Each::Threads(buffer.size() / 4 / cells.len() as u64));
        Ok([self.locate()?, self.tool(step, &table::row(&self.scenario, cells, agents.is_none()), &own)?])
    }
}
