//! The module `latehome._native`, whose types are in `_native.pyi`. Slow calls release the GIL, and
//! each array that is returned owns the memory in which it was made.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use latehome_formats::{FileError, disk, flight_table};
use latehome_shared::contest::{KeyKind, KeyValue, RuleKey, RuleKeys};
use latehome_shared::limits::ReadLimits;
use numpy::{Element, IntoPyArray, PyArray1, PyArray2, PyArray3, PyArrayMethods};
use numpy::{PyReadonlyArray1, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::exceptions::{PyMemoryError, PyOSError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::batch::{self, Observed};
use crate::bot::PolicyBot;
use crate::heat::ShipReport;
use crate::settings::{self, EnvSettings, Setup};
use crate::{Error, picture};

pyo3::import_exception!(gymnasium.error, ResetNeeded);

impl From<Error> for PyErr {
    fn from(error: Error) -> Self {
        match error {
            Error::Argument(_) | Error::File(_) => PyValueError::new_err(error.to_string()),
            Error::NeedsReset => ResetNeeded::new_err(error.to_string()),
        }
    }
}

#[pymodule(name = "_native")]
mod native {
    #[pymodule_export]
    use super::{Batch, PolicyBot, Threads, map_text, read_replay, restore};

    #[pymodule_export]
    const COLUMNS: [&str; super::flight_table::WIDTH] = super::flight_table::COLUMNS;
    #[pymodule_export]
    const LIMIT: f32 = crate::observation::LIMIT;
}

/// Threads on which to step a batch.
#[pyclass(frozen, module = "latehome._native")]
struct Threads(ThreadPool);

#[pymethods]
impl Threads {
    #[new]
    fn new(count: usize) -> PyResult<Self> {
        let pool = ThreadPoolBuilder::new().num_threads(count).build();
        pool.map(Self).map_err(|error| PyOSError::new_err(format!("can't start threads: {error}")))
    }

    fn __getnewargs__(&self) -> (usize,) {
        (self.0.current_num_threads(),)
    }
}

/// The state of one or more environments.
#[pyclass(frozen, module = "latehome._native")]
struct Batch {
    setup: Arc<Setup>,
    /// Locked only without the GIL, so that two Python threads can't deadlock on the pair.
    state: Mutex<batch::Batch>,
}

/// The observations, and a column for each field of the reports.
type Arrays<'py> = (Bound<'py, PyArray2<f32>>, Bound<'py, PyDict>);
/// The arguments of [`restore`].
type Pickled<'py> = (String, Bound<'py, PyArray1<f32>>);

#[pymethods]
impl Batch {
    #[new]
    fn new(py: Python<'_>, settings: EnvSettings) -> PyResult<Self> {
        Ok(batch::Batch::new(py.detach(|| Setup::new(settings))?).into())
    }

    #[getter]
    fn observation_size(&self) -> usize {
        self.setup.observation_size()
    }

    #[getter]
    fn action_size(&self) -> usize {
        self.setup.action_size()
    }

    #[pyo3(signature = (seeds, entropy, threads=None))]
    fn reset<'py>(
        &self,
        py: Python<'py>,
        seeds: Vec<Option<u64>>,
        entropy: u64,
        threads: Option<&Threads>,
    ) -> PyResult<Arrays<'py>> {
        let pool = threads.map(|threads| &threads.0);
        self.arrays(py, py.detach(|| self.lock().reset(&seeds, entropy, pool))?)
    }

    #[pyo3(signature = (actions, threads=None))]
    fn step<'py>(
        &self,
        actions: PyReadonlyArray2<'py, f32>,
        threads: Option<&Threads>,
    ) -> PyResult<Arrays<'py>> {
        let (py, EnvSettings { envs, ships, .. }) = (actions.py(), &self.setup.settings);
        if actions.shape() != [envs * ships, self.action_size()] || !actions.is_c_contiguous() {
            return Err(PyValueError::new_err("actions must have one row for each ship"));
        }
        let (actions, pool) = (actions.as_slice()?, threads.map(|threads| &threads.0));
        self.arrays(py, py.detach(|| self.lock().step(actions, pool))?)
    }

    #[pyo3(signature = (env, ship=0))]
    fn render<'py>(
        &self,
        py: Python<'py>,
        env: usize,
        ship: usize,
    ) -> PyResult<Bound<'py, PyArray3<u8>>> {
        let pixels = py.detach(|| {
            let state = self.lock();
            let (heat, place) = state.heat_of(env)?;
            let own = heat.id(place + ship).index();
            Ok::<_, Error>(picture::draw(&heat.race, own, !self.setup.is_solo()))
        })?;
        pixels.into_pyarray(py).reshape([picture::HEIGHT as usize, picture::WIDTH as usize, 3])
    }

    fn save_replay(&self, py: Python<'_>, path: PathBuf, env: usize) -> PyResult<()> {
        py.detach(|| {
            let replay = self.lock().heat_of(env).map(|(heat, place)| heat.replay(place))?;
            disk::replace(&path, &replay.to_bytes())
                .map_err(|error| PyOSError::new_err(error.to_string()))
        })
    }

    fn still_flying(&self, py: Python<'_>, env: usize) -> Vec<usize> {
        py.detach(|| {
            self.lock()
                .heat_of(env)
                .map_or(Vec::new(), |(heat, place)| heat.still_flying(place).collect())
        })
    }

    fn copy(&self, py: Python<'_>) -> Self {
        py.detach(|| self.lock().clone()).into()
    }

    fn has_settings_of(&self, other: &Self) -> bool {
        self.setup.settings == other.setup.settings
    }

    fn __deepcopy__(&self, memo: &Bound<'_, PyAny>) -> Self {
        self.copy(memo.py())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, Pickled<'py>)> {
        let (json, actions) = py.detach(|| self.lock().save());
        Ok((py.import("latehome._native")?.getattr("restore")?, (json, actions.into_pyarray(py))))
    }
}

impl From<batch::Batch> for Batch {
    fn from(state: batch::Batch) -> Self {
        Self { setup: state.setup.clone(), state: Mutex::new(state) }
    }
}

impl Batch {
    fn lock(&self) -> MutexGuard<'_, batch::Batch> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn arrays<'py>(&self, py: Python<'py>, outcome: Observed) -> PyResult<Arrays<'py>> {
        let Observed { observations, reports } = outcome;
        let columns = Columns { reports: &reports, dict: PyDict::new(py) };
        columns.add("reward", |report| report.reward)?;
        columns.add("terminated", |report| report.terminated)?;
        columns.add("truncated", |report| report.truncated)?;
        columns.add("seed", |report| report.seed as i64)?;
        columns.add("seconds", |report| report.seconds)?;
        columns.add("crashes", |report| i64::from(report.crashes))?;
        if self.setup.is_match() {
            columns.add("score", |report| i64::from(report.score))?;
            columns.add("kills", |report| i64::from(report.kills))?;
        } else {
            columns.add("home", |report| report.home)?;
            columns.add("distance_left", |report| report.distance_left)?;
        }
        if self.setup.settings.restarts {
            columns.add("waiting", |report| report.waiting)?;
        }
        let shape = [reports.len(), self.observation_size()];
        Ok((observations.into_pyarray(py).reshape(shape)?, columns.dict))
    }
}

struct Columns<'a, 'py> {
    reports: &'a [ShipReport],
    dict: Bound<'py, PyDict>,
}

impl Columns<'_, '_> {
    fn add<T: Element>(&self, name: &str, field: impl Fn(&ShipReport) -> T) -> PyResult<()> {
        let column = PyArray1::from_iter(self.dict.py(), self.reports.iter().map(field));
        self.dict.set_item(name, column)
    }
}

/// The course keys among `options`. A value of the wrong type is a `TypeError` that names its key.
pub(crate) fn keys_from(options: &Bound<'_, PyAny>) -> PyResult<RuleKeys> {
    let mut fault = None;
    let keys = RuleKeys::fill(RuleKey::COURSE, |key| {
        let given = options.get_item(key.name).ok().filter(|given| !given.is_none())?;
        let value = match key.kind() {
            KeyKind::Switch => given.extract().map(KeyValue::Switch),
            KeyKind::Number => given.extract().map(KeyValue::Number),
            KeyKind::Choice(_) => given.extract().map(KeyValue::Word),
        };
        value
            .map_err(|error| fault = Some(format!("{}: {}", key.name, error.value(given.py()))))
            .ok()
    });
    fault.map_or(Ok(keys), |fault| Err(PyTypeError::new_err(fault)))
}

/// Unpickles a batch. Pickles name this function, so it keeps its name.
#[pyfunction]
fn restore(json: &str, actions: PyReadonlyArray1<'_, f32>) -> PyResult<Batch> {
    let (py, actions) = (actions.py(), actions.as_slice()?);
    Ok(py.detach(|| batch::Batch::restore(json, actions))?.into())
}

#[pyfunction]
fn map_text(py: Python<'_>, path: PathBuf) -> PyResult<String> {
    Ok(py.detach(|| settings::map_text(&path))?)
}

/// The pilots' names, and the rows of the replay's table one after another.
#[pyfunction]
fn read_replay(
    py: Python<'_>,
    path: PathBuf,
    every: u32,
) -> PyResult<(Vec<String>, Bound<'_, PyArray1<f64>>)> {
    let (names, rows) = py.detach(|| {
        let replay =
            latehome_formats::read_replay(&path, ReadLimits::Usual).map_err(Error::File)?;
        let moments = flight_table::moments(&replay, every)
            .map_err(|error| Error::File(FileError::new(&path, error)))?;
        let mut rows = Vec::new();
        rows.try_reserve_exact((replay.end.0.div_ceil(every) as usize + 1) * replay.entrants.len())
            .map_err(|_| PyMemoryError::new_err("the replay is too long: raise `every`"))?;
        rows.extend(moments.flatten());
        PyResult::Ok((Vec::from_iter(replay.entrants.into_iter().map(|it| it.name)), rows))
    })?;
    Ok((names, rows.into_flattened().into_pyarray(py)))
}

#[pymethods]
impl PolicyBot {
    #[new]
    fn new() -> Self {
        Self::default()
    }

    fn hear<'py>(
        &mut self,
        py: Python<'py>,
        line: &str,
    ) -> PyResult<Option<Bound<'py, PyArray1<f32>>>> {
        Ok(py.detach(|| self.observation(line))?.map(|seen| seen.into_pyarray(py)))
    }

    fn answer(&self, action: PyReadonlyArray1<'_, f32>) -> PyResult<String> {
        Ok(self.line_for(action.as_slice()?)?)
    }
}
