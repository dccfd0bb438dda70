//! The variables that CaDiCaL reads from its environment. No row would record them, so no result may depend on them.

use std::ffi::OsString;

/// The options of CaDiCaL 3.0.1. It reads each from `CADICAL_` and the name in capitals.
const OPTIONS: &str = "\
    arena arenacompact arenasort arenatype backbone backboneeffort backbonemaxrounds backbonerounds backbonethresh \
    binary block blockmaxclslim blockminclslim blockocclim bump bumpreason bumpreasondepth bumpreasonlimit \
    bumpreasonrate check checkassumptions checkconstraint checkfailed checkfrozen checkproof checkwitness chrono \
    chronoalways chronolevelim chronoreusetrail compact compactint compactlim compactmin condition conditioneffort \
    conditionint conditionmaxeff conditionmaxrat conditionmineff congruence congruenceand congruenceandarity \
    congruencebinaries congruenceite congruencexor congruencexorarity congruencexorcounts cover covereffort \
    covermaxclslim covermaxeff coverminclslim covermineff decompose decomposerounds deduplicate deduplicateallinit \
    eagersubsume eagersubsumelim elevate elim elimands elimbackward elimboundmax elimboundmin elimclslim elimdef \
    elimdefcores elimdefticks elimeffort elimequivs elimint elimites elimlimited elimmaxeff elimmineff elimocclim \
    elimprod elimrounds elimsubst elimsum elimxorlim elimxors emadecisions emagluefast emaglueslow emajump emalevel \
    emasize ematrailfast ematrailslow exteagerreasons exteagerrecalc exttracecalls factor factorcandrounds \
    factorcheck factordelay factoreffort factoriniticks factorsize factorthresh factorunbump fastelim fastelimbound \
    fastelimclslim fastelimocclim fastelimrounds flush flushfactor flushint forcephase frat idrup ilb incdecay \
    incdecayint inprobeint inprobing inprocessing instantiate instantiateclslim instantiateocclim instantiateonce \
    lidrup lrat lucky luckyassumptions luckyearly luckylate minimize minimizedepth minimizeticks otfs phase \
    preprocessinit preprocesslight probe probeeffort probehbr probethresh profile radixsortlim randec randecfocused \
    randecinit randecint randeclength randecstable realtime recomputetier reduce reduceinit reduceint reduceopt \
    reducetarget reducetier1glue reducetier2glue reluctant reluctantint reluctantmax rephase rephaseint report \
    reportall reportsolve restart restartint restartmarginfocused restartmarginstable restartreusetrail restoreall \
    restoreflush reverse score scorefactor seed shrink shrinkreap shuffle shufflequeue shufflerandom shufflescores \
    stabilize stabilizeinit stabilizeonly stats stubbornIOfocused subsume subsumebinlim subsumeclslim subsumeeffort \
    subsumelimited subsumemaxeff subsumemineff subsumeocclim subsumestr sweep sweepclauses sweepcomplete \
    sweepcountbinary sweepdepth sweepeffort sweepfliprounds sweepmaxclauses sweepmaxdepth sweepmaxvars sweeprand \
    sweepthresh sweepvars target terminateint ternary ternaryeffort ternarymaxadd ternaryocclim ternaryrounds \
    ternarythresh tier1limit tier1minglue tier2limit tier2minglue transred transredeffort transredmaxeff \
    transredmineff veripb vivify vivifycalctier vivifydemote vivifyeffort vivifyflush vivifyinst vivifyirred \
    vivifyirredeff vivifyonce vivifyretry vivifyschedmax vivifythresh vivifytier1 vivifytier1eff vivifytier2 \
    vivifytier2eff vivifytier3 vivifytier3eff walk walkeffort walkfullocc walkmaxeff walkmineff walknonstable \
    walkredundant warmup";
/// These are compiled out of the linked solver, but an outside one may have them.
const OPTIONS_OF_OUTPUT: &str = "log logsort quiet verbose";
const TRACES: [&str; 4] = ["CADICAL_API_TRACE", "CADICALAPITRACE", "CADICAL_LIDRUP_TRACE", "CADICALLIDRUPTRACE"];

fn is_read(variable: &str) -> bool {
    let mut options = OPTIONS.split(' ').chain(OPTIONS_OF_OUTPUT.split(' '));
    let names_option = |name: &str| options.any(|option| option.to_ascii_uppercase() == name);
    TRACES.contains(&variable) || variable.strip_prefix("CADICAL_").is_some_and(names_option)
}

/// Those that are set in this process.
pub(crate) fn solver_variables() -> Vec<OsString> {
    std::env::vars_os().map(|(name, _)| name).filter(|name| name.to_str().is_some_and(is_read)).collect()
}

#[cfg(feature = "cadical")]
pub(super) fn require_no_variables() -> crate::base::error::Result<()> {
    let Some(name) = solver_variables().into_iter().next() else { return Ok(()) };
    let reason = format!("it would read the variable {}, which no result records, so unset that", name.display());
    Err(crate::base::error::Error::unsupported(reason))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_options_and_traces_are_read() {
        for variable in ["CADICAL_PHASE", "CADICAL_STUBBORNIOFOCUSED", "CADICAL_VERBOSE", "CADICAL_LIDRUP_TRACE"] {
            assert!(is_read(variable), "{variable}");
        }
        for variable in ["CADICAL_BIN", "CADICAL", "CADICAL_", "CADICAL_phase", "CADICALPHASE", "PHASE"] {
            assert!(!is_read(variable), "{variable}");
        }
    }

    #[test]
    #[cfg(feature = "cadical")]
    fn the_options_are_those_of_the_linked_solver() {
        use cadical_sys::CaDiCal;

        assert!(CaDiCal::signature().contains("3.0.1"), "list the options of this version, from its options.hpp");
        // The first solver fills in the table of options.
        let _solver = CaDiCal::new();
        assert_eq!(OPTIONS.split(' ').find(|option| !CaDiCal::is_valid_option(option)), None);
    }
}
