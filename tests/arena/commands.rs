use std::{process::Stdio, thread::sleep, time::Duration};

use crate::harness::{Folder, HANABI};

const CROSS_PLAY: &str =
    "format = 'cross-play'\nplayers = 3\nseed = 's'\nbot = [{agent = 'rules'}, {agent = 'random'}]";

/// Kills the run once it has stored a game. `None` if it had stored them all by then.
fn killed_midway(deals: u64) -> Option<(Folder, String)> {
    let roster = format!("deals = {deals}\n{CROSS_PLAY}");
    let folder = Folder::with(&roster);
    let stored = || {
        let report = folder.command("export --format json").output().unwrap().stdout;
        serde_json::from_slice(&report).map_or(0, |report: serde_json::Value| report["games_played"].as_u64().unwrap())
    };
    let mut process = folder.command("tournament roster.toml").stdout(Stdio::null()).spawn().unwrap();
    while process.try_wait().unwrap().is_none() && stored() == 0 {
        sleep(Duration::from_millis(10));
    }
    process.kill().unwrap();
    process.wait().unwrap();
    (1..4 * deals).contains(&stored()).then_some((folder, roster))
}

#[test]
fn a_tournament_killed_outright_resumes_to_the_same_results() {
    // Nothing can hold a built-in agent, so a machine that outruns the kill gets a longer run.
    let (killed, roster) = (0..8).find_map(|doublings| killed_midway(15_000 << doublings)).unwrap();
    let calm = Folder::with(&roster);
    let [calm_report, resumed] = [&calm, &killed].map(|folder| folder.json("tournament roster.toml --json"));
    assert_eq!(resumed["results"], calm_report["results"]);
    assert!(killed.run("export --format jsonl") == calm.run("export --format jsonl"));
    assert_eq!(killed.run("export --list").lines().count(), 1);
}

#[test]
fn hanabi_bot_plays_the_same_games_as_its_agent_does_in_process() {
    let games = |source: &dyn Fn(&str) -> String| {
        let bots =
            ["epistemic", "hat", "modal", "random"].map(|name| format!("[[bot]]\nname = '{name}'\n{}\n", source(name)));
        let folder = Folder::with(&format!(
            "format = 'cross-play'\nmode = 'trusted'\nplayers = 4\ndeals = 4\nseed = 1\n{}",
            bots.concat()
        ));
        folder.run("tournament roster.toml");
        folder.run("export --format hanab-live")
    };
    let in_process = games(&|name| format!("agent = '{name}'"));
    assert_eq!(in_process.lines().count(), 64);
    assert_eq!(games(&|name| format!("command = ['{HANABI}', 'bot', '--agent', '{name}']")), in_process);
}

#[test]
fn self_play_is_evals_games_and_its_manifest_repeats_it() {
    let folder = Folder::with("deals = 200\nbot = [{agent = 'epistemic'}]");
    let report = folder.json("tournament roster.toml --json");
    let seed = report["manifest"]["seed"].as_str().unwrap();
    let eval = folder.json(&format!("eval --agent epistemic --games 200 --seed {seed} --json"));
    assert_eq!(report["results"]["standings"][0]["mean"]["value"], eval["mean"]);

    folder.write("again.toml", folder.run("export --format roster"));
    assert_eq!(folder.json("tournament again.toml --json")["results"], report["results"]);
    let worst = &report["results"]["worst_games"][0];
    folder.write("worst.json", folder.run(&format!("export --format hanab-live --game {}", worst["game"])));
    assert_eq!(folder.json("replay worst.json --json")["stack_sum"], worst["stack_sum"]);
}

#[test]
fn an_export_for_the_site_drops_only_the_moves_after_its_stop() {
    let folder = Folder::with("deals = 40\nseed = 1\nbot = [{agent = 'modal'}]");
    folder.run("tournament roster.toml");
    let (whole, for_site) = (folder.run("export --format hanab-live"), folder.run("export --for-site"));
    folder.write("whole.jsonl", &whole);
    assert_eq!(folder.run("replay whole.jsonl --for-site"), for_site);

    let mut unplayed: serde_json::Value = whole.lines().next().unwrap().parse().unwrap();
    unplayed["actions"] = serde_json::json!([]);
    folder.write("mixed.jsonl", format!("{unplayed}\n{whole}"));
    let output = folder.command("replay mixed.jsonl --for-site").output().unwrap();
    assert!(!output.status.success() && String::from_utf8_lossy(&output.stderr).contains("game 0: hanab.live cannot"));
    assert_eq!(String::from_utf8_lossy(&output.stdout).trim(), for_site.trim());

    folder.write("site.jsonl", &for_site);
    let column = |file: &str, key: &str| -> Vec<u64> {
        let lines = folder.run(&format!("replay {file} --json"));
        lines.lines().map(|line| line.parse::<serde_json::Value>().unwrap()[key].as_u64().unwrap()).collect()
    };
    assert_eq!(column("site.jsonl", "stack_sum"), column("whole.jsonl", "stack_sum"));
    assert!(column("site.jsonl", "turns") < column("whole.jsonl", "turns"));
}

#[test]
fn an_export_for_the_site_writes_what_it_can_before_it_refuses_the_rest() {
    let folder = Folder::with("deals = 600\nseed = 1\ndiscard_at_max = true\nbot = [{agent = 'random'}]");
    folder.run("tournament roster.toml");
    let output = folder.command("export --for-site").output().unwrap();
    let written = String::from_utf8_lossy(&output.stdout).lines().count();
    let count = format!("a discard at eight tokens; {} games are left out", 600 - written);
    assert!(!output.status.success() && written > 0 && String::from_utf8_lossy(&output.stderr).contains(&count));
}

#[test]
fn slices_merge_into_the_results_of_one_run() {
    let folder = Folder::with(&format!("deals = 50\n{CROSS_PLAY}"));
    let whole = folder.json("tournament roster.toml --json");
    let games = folder.run("export --format jsonl");
    for (name, first, deals) in [("a", 0, 7), ("b", 7, 23), ("c", 30, 20)] {
        folder.write("slice.toml", format!("first_deal = {first}\ndeals = {deals}\n{CROSS_PLAY}"));
        folder.run("tournament slice.toml");
        folder.write(name, folder.run("export --format jsonl"));
    }
    let merged = folder.command("tournament roster.toml --json --merge c a b").output().unwrap();
    assert!(String::from_utf8_lossy(&merged.stderr).contains("after 200 of 200 games"), "{merged:?}");
    assert_eq!(serde_json::from_slice::<serde_json::Value>(&merged.stdout).unwrap()["results"], whole["results"]);
    folder.write("remote.toml", format!("deals = 50\nmode = 'trusted'\n{}", CROSS_PLAY.replace("agent", "name")));
    assert!(folder.refusal("tournament remote.toml --merge a").contains("but here it is an outside bot"));
    assert_eq!(folder.run("export --format jsonl"), games);

    assert!(folder.refusal("tournament roster.toml --merge a c").contains("c, line 1: games 28 to 119 are in no file"));
    assert!(!folder.run("export --list").contains("running"));
    let utf16 = format!("\u{feff}{games}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let retyped = games.replace('\n', "\r\n").replace("random", " Random ");
    for saved in [format!("\u{feff}{retyped}").into_bytes(), utf16] {
        folder.write("saved", saved);
        assert_eq!(folder.json("tournament roster.toml --json --merge saved")["results"], whole["results"]);
    }
    folder.write("other.toml", CROSS_PLAY.replace("'s'", "'other'"));
    assert!(folder.refusal("tournament other.toml --merge a").contains("game 0 is not this roster's"));
}

#[test]
fn a_sequential_test_ends_early_on_a_clean_sweep_and_may_be_inconclusive() {
    let test = |deals: u32, second: &str| {
        let bots = format!("bot = [{{name = 'a', agent = 'epistemic'}}, {{agent = '{second}'}}]");
        let report = Folder::with(&format!("format = 'versus'\nseed = 1\ndeals = {deals}\n{bots}"))
            .json("tournament roster.toml --json");
        (report["results"]["test"]["verdict"].as_str().unwrap().to_owned(), report["games_played"].as_u64().unwrap())
    };
    assert!(matches!(test(100_000, "random"), (verdict, ..40) if verdict == "first_better"));
    assert!(matches!(test(100_000, "epistemic"), (verdict, ..2000) if verdict == "equivalent"));
    assert_eq!(test(20, "epistemic"), ("inconclusive".to_owned(), 40));
}

#[test]
fn names_stay_text_in_every_export() {
    let name = "=1+1<script>'); DROP TABLE games;--\",";
    let folder = Folder::with(&format!(
        "format = 'cross-play'\ndeals = 2\nbot = [{{name = {name:?}, agent = 'random'}}, {{agent = 'random'}}]"
    ));
    assert!(folder.run("tournament roster.toml").contains(name));
    let page = folder.run("export --format html").replace("http://www.w3.org/2000/svg", "");
    assert!(page.contains("=1+1&lt;script&gt;") && !page.contains("<script") && !page.contains("http:"));
    let rows = folder.run("export --format CSV");
    let first = csv::Reader::from_reader(rows.as_bytes()).into_records().next().unwrap().unwrap();
    assert_eq!(&first[2], format!("'{name}"));
}

#[test]
fn a_command_that_cannot_start_is_an_error_and_no_result() {
    let folder = Folder::with("bot = [{name = 'b', command = './nowhere'}]");
    assert!(folder.refusal("tournament roster.toml").contains("the command of b could not start `./nowhere`"));
    folder.write("roster.toml", format!("bot = [{{name = 'b', command = ['{HANABI}', '--version']}}]"));
    assert!(folder.refusal("tournament roster.toml").contains("without connecting"));
    assert_eq!(folder.run("export --list"), "");
    assert!(folder.refusal("export --db none.db").contains("cannot read the database none.db"));
}

#[test]
fn names_that_hide_or_turn_text_are_refused_and_shown() {
    for (name, shown) in [("mi\u{200b}ne", "200b"), ("\u{202e}enim", "control character")] {
        let message =
            Folder::with(&format!("bot = [{{name = '{name}', agent = 'random'}}]")).refusal("tournament roster.toml");
        assert!(message.contains("bot 1") && message.contains(shown) && message.is_ascii(), "{message}");
    }
    let plain = Folder::with("deals = 1\nbot = [{name = 'Zo\u{eb} \u{82b1}\u{706b} \u{5e9}', agent = 'random'}]");
    assert!(plain.run("tournament roster.toml").contains("Zo\u{eb} \u{82b1}\u{706b} \u{5e9}"));
}

#[test]
fn threads_and_the_lines_of_a_slice_have_limits() {
    let folder = Folder::with(CROSS_PLAY);
    folder.write("slice", "x".repeat(2000));
    let message = folder.refusal("tournament roster.toml --merge slice --limit file_bytes=1000");
    assert!(message.contains("slice, line 1: it is over the limit of 1000 bytes"), "{message}");
    for line in ["eval --agent random", "study --out study"] {
        let output = folder.command(&format!("{line} --threads 60000")).output().unwrap();
        assert!(String::from_utf8_lossy(&output.stderr).contains("1..=1024"));
    }
}

#[cfg(unix)]
#[test]
fn an_export_reads_from_a_folder_that_cannot_be_written() {
    use std::{fs, os::unix::prelude::*};
    let folder = Folder::with(&format!("deals = 2\n{CROSS_PLAY}"));
    let (report, path) = (folder.run("tournament roster.toml"), folder.0.path());
    let permit = |path: &std::path::Path, mode| fs::set_permissions(path, fs::Permissions::from_mode(mode)).unwrap();
    let mut export = folder.command("export");
    if path.metadata().unwrap().uid() == 0 {
        // Root may write anywhere, and nobody else may reach the program where it was built.
        fs::copy(HANABI, path.join("hanabi")).unwrap();
        export = std::process::Command::new(path.join("hanabi"));
        export.arg("export").current_dir(path).uid(65534);
    }
    permit(&path.join("hanabi.db"), 0o444);
    permit(path, 0o555);
    let output = export.output().unwrap();
    permit(path, 0o755);
    assert_eq!(String::from_utf8_lossy(&output.stdout), report, "{output:?}");
}
