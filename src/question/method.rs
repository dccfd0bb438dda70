//! How a question is searched.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::base::names::named_enum;
use crate::model::encode::Amo;

/// The choices that tell one run of a question from another. None of them changes an answer.
///
/// A switch is `None` if the user did not set it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Method {
    /// The name of a back end, or [`Method::AUTO`].
    pub backend: String,
    /// The command of an outside SAT solver, which then goes by the name in `backend`.
    pub solver: Option<String>,
    pub amo: Option<Amo>,
    pub symmetry: Option<bool>,
    pub implied: Option<bool>,
    pub seed: u64,
    pub vectors: Option<Vectors>,
    /// Whether "unsat" must come with a checked proof.
    pub certify: bool,
    pub proof: Option<ProofFile>,
}

impl Default for Method {
    fn default() -> Self {
        let backend = Self::AUTO.into();
        Self {
            backend,
            solver: None,
            amo: None,
            symmetry: None,
            implied: None,
            seed: 0,
            vectors: None,
            certify: false,
            proof: None,
        }
    }
}

impl Method {
    pub(crate) const AUTO: &str = "auto";

    pub(crate) fn wants_proof(&self) -> bool {
        self.certify || self.proof.is_some()
    }

    pub(crate) fn amo(&self) -> Amo {
        self.amo.unwrap_or_default()
    }

    /// A proof is about the bare definition unless more is asked for.
    pub(crate) fn uses_symmetry(&self) -> bool {
        self.symmetry.unwrap_or(!self.wants_proof())
    }

    pub(crate) fn uses_implied(&self) -> bool {
        self.implied.unwrap_or(!self.wants_proof())
    }
}

named_enum! {
    /// The instructions that the engines use.
    pub(crate) enum Vectors as "instruction set" {
        Avx512 = "avx512",
        Avx2 = "avx2",
        Portable = "portable",
    }
}

named_enum! {
    /// The form in which a refutation is written.
    #[derive(Default)]
    pub(crate) enum ProofFormat as "proof format" {
        #[default]
        Lrat = "lrat",
        LratBinary = "lrat-binary",
        Drat = "drat",
    }
}

/// Where a refutation is written, and in what form.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct ProofFile {
    pub path: PathBuf,
    pub format: ProofFormat,
}
