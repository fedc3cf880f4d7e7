//! Choosing vector instructions at run time, and the arithmetic that must be the same on all.

use fearless_simd::{Level, f32x16, i32x16, prelude::*};

/// Evaluates an expression with the best instructions of a [`Level`]. SSE4.2 gets SSE2's code,
/// which is nearly as fast, so that a quarter less is compiled.
#[cfg(target_arch = "x86_64")]
macro_rules! vectorized {
    ($level:expr, $simd:ident => $work:expr) => {
        match $level {
            fearless_simd::Level::Avx512($simd) => fearless_simd::Simd::vectorize($simd, #[inline(always)] || $work),
            #[cfg(not(target_feature = "avx512vbmi2"))]
            fearless_simd::Level::Avx2($simd) => fearless_simd::Simd::vectorize($simd, #[inline(always)] || $work),
            #[cfg(not(target_feature = "avx512vbmi2"))]
            _ => $crate::eval::portable!($simd => $work),
            #[cfg(target_feature = "avx512vbmi2")]
            _ => unreachable!("a build for this CPU has no other level"),
        }
    };
}

#[cfg(not(target_arch = "x86_64"))]
macro_rules! vectorized {
    ($level:expr, $simd:ident => $work:expr) => {
        fearless_simd::dispatch!($level, $simd => $work)
    };
}

/// The same with the instructions that every CPU of the target has, for code that is not hot.
#[cfg(target_arch = "x86_64")]
macro_rules! portable {
    ($simd:ident => $work:expr) => {{
        let $simd = fearless_simd::Level::baseline().as_sse2().expect("x86-64 has SSE2");
        fearless_simd::Simd::vectorize(
            $simd,
            #[inline(always)]
            || $work,
        )
    }};
}

#[cfg(not(target_arch = "x86_64"))]
macro_rules! portable {
    ($simd:ident => $work:expr) => {
        fearless_simd::dispatch!(fearless_simd::Level::baseline(), $simd => $work)
    };
}

pub(crate) use {portable, vectorized};

/// Every level of instructions that this build has code for and this CPU can run, the best first.
pub fn levels() -> Vec<Level> {
    let best = Level::new();
    #[cfg(all(target_arch = "x86_64", not(target_feature = "avx512vbmi2")))]
    let levels = [
        best.as_avx512().map(Level::Avx512),
        best.as_avx2().map(Level::Avx2),
        best.as_sse2().map(Level::Sse2),
    ];
    #[cfg(not(all(target_arch = "x86_64", not(target_feature = "avx512vbmi2"))))]
    let levels = [Some(best)];
    levels.into_iter().flatten().collect()
}

/// Runs vector code. Unoptimised, as in another crate's debug build, all that inlining takes
/// megabytes of stack for each call.
#[inline(always)]
pub(crate) fn with_stack<T>(work: impl FnOnce() -> T) -> T {
    const NEEDED: usize = 128 << 20;
    if cfg!(debug_assertions) { stacker::maybe_grow(NEEDED, 2 * NEEDED, work) } else { work() }
}

/// `e` to a power from about -40 to 0, to three digits. It uses only operations that IEEE 754
/// defines exactly, so every CPU gives the same bits.
#[inline(always)]
pub(crate) fn exp<S: Simd>(power: f32x16<S>) -> f32x16<S> {
    const FLOAT_BIAS: f32 = 127.0;
    let biased = power.max(-40.0) * std::f32::consts::LOG2_E + FLOAT_BIAS;
    let whole: i32x16<S> = biased.to_int();
    let fraction = biased - whole.to_float::<f32x16<S>>();
    let two_to_the_fraction =
        ((fraction * 0.078_024_5 + 0.226_067_2) * fraction + 0.695_833_5) * fraction + 1.0;
    (whole << 23).bitcast::<f32x16<S>>() * two_to_the_fraction
}
