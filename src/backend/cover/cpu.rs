//! Compiles a piece of code twice, and runs the copy that suits the CPU.
//!
//! The one `unsafe` call is sound because `fast` is private, and true only after the check.
#![allow(unsafe_code)]

#[derive(Clone, Copy, Debug)]
pub(super) struct Cpu {
    #[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
    fast: bool,
}

impl Cpu {
    pub const PORTABLE: Self = Self { fast: false };

    pub fn detect() -> Self {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt")
        {
            return Self { fast: true };
        }
        Self::PORTABLE
    }

    /// Only code that is inlined into `work` gains, so mark the closure `#[inline(always)]`.
    #[inline(always)]
    pub fn run<R>(self, work: impl FnOnce() -> R) -> R {
        #[cfg(target_arch = "x86_64")]
        if self.fast {
            #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
            fn with_features<R>(work: impl FnOnce() -> R) -> R {
                work()
            }
            // SAFETY: `detect` has seen all four features.
            return unsafe { with_features(work) };
        }
        work()
    }
}
