//! The list of back ends, and the choice among them.

use std::sync::{Arc, LazyLock};

use super::{
    Backend, Task, bitboard, borders, cheapest, construct, cover, dlx, goals, halves, layers, local, memo, multi,
    packing, sat, turns,
};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::memory;
use crate::question::{Effect, Feature, Method, Mode, Part, Request, Share, Switch, Vectors};

/// The `backend_used` of an answer that needed no search, as when the given queens clash.
pub(crate) const NO_SEARCH: &str = "verifier";

/// Solvers that a user may take for back ends.
const OTHER_SOLVERS: [&str; 5] = ["kissat", "minisat", "glucose", "cryptominisat", "lingeling"];

/// Every built-in back end, in the order that `auto` prefers them.
static BUILT_IN: LazyLock<Vec<Arc<dyn Backend>>> = LazyLock::new(|| {
    vec![
        Arc::new(construct::Construct),
        Arc::new(borders::Borders),
        Arc::new(layers::Layers),
        Arc::new(local::Local),
        Arc::new(halves::Halves),
        Arc::new(bitboard::Bitboard),
        Arc::new(cover::Cover),
        Arc::new(memo::Memo),
        Arc::new(packing::TabuSearch),
        Arc::new(packing::Packing),
        Arc::new(goals::Dominate),
        Arc::new(goals::Armies),
        Arc::new(cheapest::Cheapest),
        Arc::new(multi::Multi),
        #[cfg(feature = "cadical")]
        Arc::new(sat::cadical()),
        Arc::new(sat::varisat()),
        Arc::new(dlx::Dlx),
    ]
});

/// The names of the back ends in this build, for [`Settings::on`](crate::Settings::on).
pub fn names() -> Vec<String> {
    BUILT_IN.iter().map(|backend| backend.name()).chain([Method::AUTO]).map(String::from).collect()
}

/// Refuses a name that is neither built in nor one of the `outside` solvers.
pub(crate) fn check_name(name: &str, outside: &[&str]) -> Result<()> {
    let built_in = names();
    let choices: Vec<&str> = built_in.iter().map(String::as_str).chain(outside.iter().copied()).collect();
    match name {
        _ if choices.contains(&name) => Ok(()),
        "cadical" => Err(Error::usage("this build lacks the `cadical` feature; use varisat, or --solver NAME=cadical")),
        _ if OTHER_SOLVERS.contains(&name) => Err(Error::usage(format!(
            "unknown back end '{name}'; to run an outside SAT solver, pass --solver {name}={name}"
        ))),
        _ => Err(Error::unknown_name("back end", name, &choices)),
    }
}

fn named(name: &str) -> Option<&'static Arc<dyn Backend>> {
    BUILT_IN.iter().find(|backend| backend.name() == name)
}

/// What a back end must have declared. A search for the most queens tries any number, and need not list solutions.
fn needs(request: &Request) -> Vec<Feature> {
    let mut needs = request.needs();
    if request.mode.optimises() {
        needs.retain(|&feature| feature != Feature::AllSolutions);
        needs.extend(request.question.puzzle().map(|_| Feature::AnyNumber).into_iter().chain([Feature::Optima]));
    }
    needs
}

/// Whether `backend` can take the request, memory aside.
fn can_run(backend: &dyn Backend, request: &Request) -> Result<()> {
    match needs(request).into_iter().find(|feature| !backend.features().contains(feature)) {
        Some(lacking) => Err(lacking.refusal()),
        None => backend.supports(request),
    }
}

/// What `auto` tries: the incomplete back ends that fit, and then the best complete one.
fn preferred(request: &Request) -> Vec<Arc<dyn Backend>> {
    let mut chain = Vec::new();
    let has_features = |backend: &dyn Backend| needs(request).iter().all(|need| backend.features().contains(need));
    // `memo` wins on too few instances to go alone, so it is only ever a partner.
    let suits = |backend: &dyn Backend| backend.name() != memo::Memo.name() && backend.suits_auto(request);
    for backend in BUILT_IN.iter().filter(|backend| has_features(&***backend) && suits(&***backend)) {
        let refused = backend.supports(request).is_err_and(|error| error.kind() == ErrorKind::Unsupported);
        // An incomplete search for the most queens would never give way to the next.
        if !refused && (backend.is_complete() || !request.mode.optimises()) {
            chain.push(Arc::clone(backend));
            if backend.is_complete() {
                break;
            }
        }
    }
    chain
}

/// `cover` with a partner, if one can take the request and there is room for both. A count of leapers gets a sweep
/// first. Any other back end stays alone.
fn in_turns(backend: Arc<dyn Backend>, request: &Request) -> Arc<dyn Backend> {
    if memo::SweepFirst::suits(request) {
        return Arc::new(memo::SweepFirst(backend));
    }
    let has_partner = backend.name() == turns::Turns.name()
        && turns::Turns::partner(request).is_some_and(|partner| can_run(&*partner, request).is_ok())
        && memory::admit(turns::Turns.memory(request), request.limits.memory).is_ok();
    if has_partner { Arc::new(turns::Turns) } else { backend }
}

/// Lets the request start on `backend`, or says why not.
fn admit(backend: Arc<dyn Backend>, request: &Request) -> Result<Arc<dyn Backend>> {
    let job = format!("{} cannot {} {}", backend.name(), request.mode, request.subject());
    match can_run(&*backend, request).and_then(|()| memory::admit(backend.memory(request), request.limits.memory)) {
        Ok(()) => Ok(backend),
        Err(error) if error.kind() == ErrorKind::Unsupported => {
            let hint = preferred(request).last().map(|other| format!("; try --backend {}", other.name()));
            Err(Error::unsupported(format!("{job}: {error}{}", hint.unwrap_or_default())))
        }
        Err(error) => Err(error.within(job)),
    }
}

/// What is lacking in the complete back end that knows the problem, and has the most of what the request needs.
fn nearest_refusal(request: &Request) -> Option<String> {
    let needs = needs(request);
    let lacks = |backend: &dyn Backend| needs.iter().filter(|need| !backend.features().contains(need)).count();
    let able = BUILT_IN.iter().filter(|backend| backend.is_complete() && backend.supports(request).is_ok());
    let nearest = able.min_by_key(|backend| lacks(&***backend))?;
    Some(format!("{} comes nearest, but {}", nearest.name(), can_run(&**nearest, request).err()?))
}

fn chain(request: &Request) -> Result<Vec<Arc<dyn Backend>>> {
    super::vectors(request.method.vectors)?;
    let name = request.method.backend.as_str();
    let chain: Vec<Arc<dyn Backend>> = match &request.method.solver {
        Some(command) => vec![Arc::new(sat::outside(name, command)?)],
        None if name == Method::AUTO => preferred(request).into_iter().map(|it| in_turns(it, request)).collect(),
        None => check_name(name, &[]).map(|()| named(name).into_iter().cloned().collect())?,
    };
    if chain.is_empty() {
        let (mode, subject) = (request.mode, request.subject());
        let reason = nearest_refusal(request).map(|reason| format!("; {reason}")).unwrap_or_default();
        return Err(Error::unsupported(format!("no back end can {mode} {subject} with these options{reason}")));
    }
    Ok(chain)
}

/// The back ends to try in turn until one answers. Each is admitted only when its turn comes, since an early one
/// may settle a job that is too large for the last.
pub(crate) fn choose(request: &Request) -> Result<impl Iterator<Item = Result<Arc<dyn Backend>>>> {
    Ok(chain(request)?.into_iter().map(|backend| admit(backend, request)))
}

/// For a request to solve on `auto`, the back ends that answer at once or not at all, and have no maximizing of their
/// own. They give no proofs, so a request that wants one has none.
pub(crate) fn shortcuts(request: &Request) -> impl Iterator<Item = Result<Arc<dyn Backend>>> {
    let is_free = request.method.backend == Method::AUTO && !request.method.wants_proof();
    let mut quick = if is_free { preferred(request) } else { Vec::new() };
    quick.retain(|backend| !backend.is_complete() && !backend.features().contains(&Feature::Optima));
    quick.into_iter().map(|backend| admit(backend, request))
}

/// The partition that the request's part belongs to; `None` for a whole instance.
pub(crate) fn split_id(request: &Request) -> Result<Option<String>> {
    Ok(request.share.part.and(chain(request)?.pop()).and_then(|backend| backend.split_id(request)))
}

/// The back end that `auto` gives this whole request, if it would give the parts to another.
pub(crate) fn faster_whole(request: &Request) -> Option<String> {
    let in_parts = Request { share: Share { part: Some(Part::WHOLE), ..Share::default() }, ..request.clone() };
    let [whole, parts] = [request, &in_parts].map(|it| Some(chain(it).ok()?.pop()?.name().to_owned()));
    whole.filter(|whole| request.mode == Mode::Count && parts.as_ref() != Some(whole))
}

/// How many subproblems that partition has.
pub(crate) fn subproblems(task: &Task) -> Result<u64> {
    chain(task.request)?.pop().map_or(Ok(0), |backend| admit(backend, task.request)?.subproblems(task))
}

/// What `switch` does when the back end called `name` runs `request`; `None` if this build does not know the name.
pub(crate) fn effect(name: &str, switch: Switch, request: &Request) -> Option<Effect> {
    match &request.method.solver {
        _ if name == NO_SEARCH => Some(Effect::None),
        Some(command) => Some(sat::outside(name, command).ok()?.effect(switch, request)),
        None => Some(named(name)?.effect(switch, request)),
    }
}

/// The instructions that the back end called `name` runs `request` with, if it has a choice.
pub(crate) fn vectors_used(name: &str, request: &Request) -> Option<Vectors> {
    super::vectors(request.method.vectors)
        .ok()
        .filter(|_| effect(name, Switch::Vectors, request) == Some(Effect::Heeded))
}

/// Whether the at-most-one encoding can ever matter to the back end, or the outside solver, of this name.
pub(crate) fn reads_cnf(name: &str) -> bool {
    named(name).is_none_or(|backend| backend.features().contains(&Feature::Formulas))
}

/// Whether the back end, or the outside solver, of this name can show that there is no solution.
pub(crate) fn is_complete(name: &str) -> bool {
    named(name).is_none_or(|backend| backend.is_complete())
}

/// Whether a search on the back end of this name can be stopped without ending its process.
pub(crate) fn can_stop(name: &str) -> bool {
    named(name).is_none_or(|backend| backend.features().contains(&Feature::Stopping))
}

/// The library behind the built-in back end of this name.
pub(crate) fn version(name: &str) -> Option<String> {
    named(name)?.version()
}

#[cfg(test)]
mod tests {
    use itertools::iproduct;

    use super::*;
    use crate::{Instance, Problem};

    fn takers(request: &Request) -> Vec<String> {
        let outside = Method { backend: "mine".into(), solver: Some("mine".into()), ..Method::default() };
        let methods = names().into_iter().map(|backend| Method { backend, ..Method::default() }).chain([outside]);
        let takes = |method: &Method| {
            let request = Request { method: method.clone(), ..request.clone() };
            let first = choose(&request).and_then(|mut chain| chain.next().unwrap());
            first.inspect_err(|error| assert_eq!(error.kind(), ErrorKind::Unsupported, "{error}")).is_ok()
        };
        methods.filter(takes).map(|method| method.backend).collect()
    }

    #[test]
    fn every_back_end_refuses_a_feature_that_it_has_not_declared() {
        let mut able = std::collections::BTreeSet::new();
        for (problem, n, mode) in iproduct!([Problem::Queens, Problem::Latin3d], [1, 5], [Mode::Solve, Mode::Count]) {
            let mut request = Request { mode, ..Request::default() }.about(&Instance::new(problem, n).unwrap());
            able.extend(takers(&request));
            request.outline.features.extend([Feature::Thinning, Feature::Formulas]);
            assert_eq!(takers(&request), [""; 0]);
            request.method.backend = "cover".into();
            let refusal = choose(&request).unwrap().next().unwrap().err().unwrap();
            assert!(refusal.to_string().ends_with("it has no anchors of cubes for --thin to leave out"), "{refusal}");
        }
        let specialists = ["dominate", "armies", "cheapest"];
        assert_eq!(
            able.len() + specialists.len(),
            names().len() + 1,
            "without the feature, each other takes one of these"
        );
    }

    #[test]
    fn a_back_end_names_its_partition_exactly_if_it_declares_parts() {
        let request = Request::default().about(&Instance::new(Problem::Queens, 8).unwrap());
        for backend in BUILT_IN.iter() {
            let declares = backend.features().contains(&Feature::Parts);
            assert_eq!(backend.split_id(&request).is_some(), declares, "{}", backend.name());
        }
    }
}
