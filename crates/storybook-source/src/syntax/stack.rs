//! oxc recurses without a limit of its own, so each script gets a stack that it cannot exhaust.

use std::sync::LazyLock;

const MAX_BRACKET_DEPTH: i32 = 1000;
const MAX_TOKENS: usize = 1_000_000;

/// More than the parser and its visitors take for a token that opens another level.
const STACK_PER_TOKEN: usize = if cfg!(debug_assertions) { 8 << 10 } else { 2 << 10 };
/// Of a stack, only the pages that are touched take memory.
const POOL_STACK: usize = 256 << 20;

/// The threads on which everything is parsed and evaluated.
pub(crate) static THREADS: LazyLock<rayon::ThreadPool> = LazyLock::new(|| {
    let builder = rayon::ThreadPoolBuilder::new()
        .stack_size(POOL_STACK)
        .thread_name(|index| format!("source-{index}"));
    builder.build().expect("threads can be started")
});

/// Runs `parse` with a stack that suffices for `script`, or says which limit that is past.
/// Call it on one of [`THREADS`].
pub(crate) fn with_stack_for<T: Send>(
    script: &str,
    parse: impl FnOnce() -> T + Send,
) -> Result<T, String> {
    if bracket_depth(script) > MAX_BRACKET_DEPTH {
        return Err(format!("brackets are nested more than {MAX_BRACKET_DEPTH} deep"));
    }
    let fits_here = |tokens: usize| tokens <= POOL_STACK / 2 / STACK_PER_TOKEN;
    let tokens = if fits_here(script.len()) { script.len() } else { most_tokens(script) };
    if fits_here(tokens) {
        return Ok(parse());
    }
    if tokens > MAX_TOKENS {
        return Err(format!("it has more than {MAX_TOKENS} words and signs"));
    }
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(tokens * STACK_PER_TOKEN);
        let thread = thread
            .spawn_scoped(scope, parse)
            .map_err(|error| format!("there is no memory to parse it: {error}"))?;
        Ok(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}

/// Counts every sign and word, those in strings and comments too.
fn most_tokens(script: &str) -> usize {
    let signs = script.bytes().filter(u8::is_ascii_punctuation).count();
    let words = script.split(|it: char| it.is_ascii_punctuation() || it.is_whitespace());
    signs + words.filter(|word| !word.is_empty()).count()
}

fn bracket_depth(script: &str) -> i32 {
    let mut depth = 0;
    let depths = script.bytes().map(|byte| {
        depth += i32::from(matches!(byte, b'(' | b'[' | b'{'))
            - i32::from(matches!(byte, b')' | b']' | b'}'));
        depth
    });
    depths.max().unwrap_or(0)
}
