use std::panic::{AssertUnwindSafe, catch_unwind};

use hanabi_arena::game::SplitMix;

const NUMBERS: &str = "0 1 2 3 4 5 6 7 8 9 -1 31 32 49 50 59 60 63 64 255 256 65536 4294967295 4294967296 \
                       9223372036854775807 18446744073709551616 1e308 1e-320 0.5 nan inf";
const ODD_TEXT: &[&str] =
    &["é", "İ", "ß", "\u{feff}", "\u{a0}", "“", "□", "🎆", "\0", "\r", "\n", "\u{1b}", "```", "null"];

fn variable(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |value| value.parse().unwrap())
}

/// Gives `parse` mutants of `samples`. It returns whether it accepted one.
pub fn fuzz<S: AsRef<[u8]>>(samples: &[S], parse: impl Fn(&[u8]) -> bool) {
    let samples: Vec<&[u8]> = samples.iter().map(AsRef::as_ref).collect();
    for sample in &samples {
        assert!(parse(sample), "a sample is refused: {}", sample.escape_ascii());
    }
    let words: Vec<&[u8]> = samples.iter().flat_map(|sample| words(sample)).collect();
    let (cases, seed) = (variable("HANABI_FUZZ_CASES", 3000), variable("HANABI_FUZZ_SEED", 0));
    let mut accepted = 0;
    for case in 0..cases {
        let mut random = SplitMix::new(seed, case);
        let mut input = pick(&mut random, &samples).to_vec();
        for _ in 0..pick(&mut random, &[1, 1, 1, 2, 2, 3, 6]) {
            mutate(&mut input, &words, &mut random);
        }
        match catch_unwind(AssertUnwindSafe(|| parse(&input))) {
            Ok(was_accepted) => accepted += u64::from(was_accepted),
            Err(_) => panic!("case {case} of seed {seed} fails: b\"{}\"", input.escape_ascii()),
        }
    }
    assert!(0 < accepted && accepted < cases, "{accepted} of {cases} accepted: the mutants do not test the parser");
}

pub fn fuzz_text<S: AsRef<[u8]>>(samples: &[S], parse: impl Fn(&str) -> bool) {
    fuzz(samples, |bytes| parse(&String::from_utf8_lossy(bytes)));
}

fn pick<T: Copy>(random: &mut SplitMix, items: &[T]) -> T {
    items[random.below(items.len())]
}

/// Runs of letters, runs of digits, and single other bytes.
fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let both = |test: fn(&u8) -> bool, a: &u8, b: &u8| test(a) && test(b);
    text.chunk_by(move |a, b| both(u8::is_ascii_digit, a, b) || both(|&c| c.is_ascii_alphabetic() || c == b'_', a, b))
}

fn mutate(input: &mut Vec<u8>, known_words: &[&[u8]], random: &mut SplitMix) {
    if input.is_empty() {
        return;
    }
    let at = random.below(input.len());
    let span = at..input.len().min(at + 1 + random.below(40));
    let mut end = 0;
    let places = words(input).map(|word| {
        end += word.len();
        end - word.len()..end
    });
    let places: Vec<_> = places.filter(|place| place.end > at).collect();
    let number = places.iter().find(|place| input[place.start].is_ascii_digit());
    let (place, new) = match (random.below(12), number) {
        (0..3, Some(number)) => (number.clone(), pick(random, &NUMBERS.split(' ').collect::<Vec<_>>()).into()),
        (0..5, _) => (places[0].clone(), pick(random, known_words).to_vec()),
        (5, _) => (at..at, pick(random, ODD_TEXT).into()),
        (6, _) => (at..at, input[span].repeat(pick(random, &[1, 1, 2, 8, 300]))),
        (7, _) => (span, Vec::new()),
        (8, _) => (at..input.len(), Vec::new()),
        (9, _) => (at..at + 1, vec![random.next_u64() as u8]),
        _ => (at..at + 1, vec![input[at] ^ 1 << random.below(4)]),
    };
    input.splice(place, new);
}
