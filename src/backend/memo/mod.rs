//! Counting that remembers its subproblems, so that it solves each only once (as Knuth's DLX6 does).

mod cache;
mod count;
mod counter;
mod descent;
mod order;
#[cfg(test)]
mod tests;

use num_bigint::BigUint;

use self::cache::Cache;
pub(super) use self::counter::Counter;
use super::cover::{Cover, MAX_COPIED_SIZES};
use super::{Backend, Task, Visit, general};
use crate::base::error::Result;
use crate::base::memory::MIB;
use crate::model::{Model, split};
use crate::question::{Effect, Feature, Request, Stats, Switch};

/// The most that the cache takes without `--memory`.
const USUAL_CACHE: f64 = 4096.0 * MIB;
/// What the program may take before it searches.
const PROGRAM: f64 = 24.0 * MIB;
/// The cache gets this share of a small room, so that it does not vanish as the room comes down to [`PROGRAM`].
const LEAST_SHARE: f64 = 0.125;

pub(super) struct Memo;

impl Memo {
    /// A counter whose cache leaves `reserved` bytes of the limit to others.
    pub(super) fn counter(task: &Task, model: &Model, reserved: f64) -> Counter {
        let request = task.request;
        let room = match request.limits.memory {
            Some(_) => request.limits.memory_share() as f64,
            None => USUAL_CACHE.min(request.limits.memory_share() as f64 / 2.0),
        };
        let room = room - reserved - Self.memory(request);
        let cache = (room - PROGRAM).max(LEAST_SHARE * room).max(MIB);
        let prefixes = general::prefixes(model, request.share.part);
        Counter::new(model, &prefixes, Cache::new(cache as usize), MAX_COPIED_SIZES, task.cpu())
    }
}

impl Backend for Memo {
    fn name(&self) -> &str {
        "memo"
    }

    fn features(&self) -> &[Feature] {
        Cover.features()
    }

    fn effect(&self, switch: Switch, request: &Request) -> Effect {
        if switch == Switch::Vectors { Effect::Heeded } else { general::effect_on_model(switch, request) }
    }

    fn supports(&self, request: &Request) -> Result<()> {
        Cover.supports(request)
    }

    /// With the least cache.
    fn memory(&self, request: &Request) -> f64 {
        let size = request.size();
        let copies = 4.0 * size.options.min(MAX_COPIED_SIZES as f64) * size.entries.min(MAX_COPIED_SIZES as f64);
        size.bytes() + 100.0 * size.entries + 200.0 * size.options + copies + MIB
    }

    fn counts_with_cache(&self) -> bool {
        true
    }

    fn split_id(&self, request: &Request) -> Option<String> {
        Some(general::split_id(request))
    }

    fn subproblems(&self, task: &Task) -> Result<u64> {
        Ok(split::prefixes(&task.view()?.model).len() as u64)
    }

    fn count(&self, task: &Task, stats: &mut Stats) -> Result<Option<BigUint>> {
        let view = stats.set_up(|| task.view())?;
        let mut counter = stats.set_up(|| Self::counter(task, &view.model, 0.0));
        let count = counter.run(f64::INFINITY).expect("no turn costs more than that");
        stats.nodes = Some(counter.nodes());
        Ok(Some(count))
    }

    fn list(&self, task: &Task, stats: &mut Stats, visit: &mut Visit) -> Result<()> {
        let view = stats.set_up(|| task.view())?;
        let counter = stats.set_up(|| Self::counter(task, &view.model, 0.0));
        stats.nodes = Some(counter.list(|cover| visit(view.solution(cover))));
        Ok(())
    }
}
