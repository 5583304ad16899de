//! `hanabi learn`, practice, and profiles on the command line. The games are short, since training plays hundreds.

use std::{fs, sync::LazyLock};

use serde_json::json;

use crate::{assess::LAST_MOVE, harness::Folder};

const RULES: &str = "--variant very-small";
const LESSON: &str = "--variant very-small --games 40 --effort 1";

/// A folder with `Piers.partner`, and three games of that agent.
fn with_profile() -> Folder {
    static PROFILE: LazyLock<Vec<u8>> = LazyLock::new(|| {
        let folder = Folder::with("");
        let learnt = folder.json(&format!("learn --out p {LESSON} --seed 1 --agent piers --json"));
        assert_eq!((&learnt["partner"], &learnt["verified"]), (&json!("piers"), &json!(true)));
        fs::read(folder.0.path().join("p")).unwrap()
    });
    let folder = Folder::with("");
    folder.write("Piers.partner", &*PROFILE);
    folder.run(&format!("eval {RULES} --agent piers --games 3 --seed 1 --save-worst ."));
    folder
}

#[test]
fn a_path_names_a_profile_and_a_wrong_one_is_refused_everywhere() {
    let folder = with_profile();
    let bytes = fs::read(folder.0.path().join("Piers.partner")).unwrap();
    let path = if cfg!(unix) { r"C:\a=b\Piers.partner" } else { "Piers.partner" };
    folder.write(path, &bytes);
    let agents = [format!("epistemic:search=50:partner=@{path}"), format!("@{path}:slips=10")];
    let played = folder.json(&format!("eval {RULES} --games 2 --json --agent {} --agent {}", agents[0], agents[1]));
    assert_eq!([&played["agents"][0]["agent"], &played["agents"][1]["agent"]], [&agents[0], &agents[1]]);

    folder.run("eval --agent piers --games 1 --seed 1 --save-worst standard");
    folder.write("roster.toml", "[[bot]]\nagent = '@Piers.partner'");
    folder.write("cut.partner", &bytes[..bytes.len() / 2]);
    for line in [
        "eval --agent epistemic:partner=@Piers.partner",
        "play --seat @Piers.partner",
        "assess --agent @Piers.partner",
        "learn --out new --agent @Piers.partner",
        "tournament roster.toml --db :memory:",
        "advise standard/deal-0.json --turn 2 --partner a=@Piers.partner",
        "review standard/deal-0.json --agent @Piers.partner",
        "ask standard/deal-0.json true --partner a=@Piers.partner",
    ] {
        assert!(
            folder.refusal(line).contains("@Piers.partner: the profile is for 2 players in `very-small`"),
            "{line}"
        );
    }
    for (path, cause) in [("cut.partner", "damaged"), ("roster.toml", "not a partner's"), ("none", "cannot be read")] {
        folder.write("roster.toml", format!("[[bot]]\nagent = '@{path}'"));
        assert!(folder.refusal("tournament roster.toml --db :memory:").contains(cause), "{path}");
    }
}

#[test]
fn recorded_games_give_an_unverified_profile_whose_notes_back_its_advice() {
    let folder = with_profile();
    let said = folder.run("learn --out seen.partner --effort 1 --seed 1 deal-0.json deal-1.json deal-2.json");
    assert!(said.contains("from 3 games") && said.contains("unverified"), "{said}");
    let told = "--turn 2 --partner a=@seen.partner";
    let advice = folder.json(&format!("advise deal-0.json {told} --agent epistemic --json"));
    assert_eq!(advice["partners"][0]["readings"][0]["model"], "profile");
    let reasons = advice["moves"].as_array().unwrap().iter().flat_map(|it| it["reasons"].as_array().unwrap());
    for formula in reasons.filter(|it| it["kind"] == "believed").filter_map(|it| it["formula"].as_str()) {
        let asked = folder.command(&format!("ask deal-0.json --seat b {told}")).arg(formula).output().unwrap();
        assert!(asked.stdout.starts_with(b"true"), "{formula}");
    }
    assert!(folder.run(&format!("ask deal-0.json B[b:profile]true {told}")).starts_with("true"));
    assert!(folder.refusal("ask deal-0.json B[b:profile]true").contains("no profile is given"));
    assert!(folder.refusal(&format!("advise deal-0.json {told} --partner b=@Piers.partner")).contains("one profile"));

    folder.run("eval --agent piers --games 1 --seed 1 --save-worst standard");
    let mixture = folder.refusal("learn --out new deal-0.json standard/deal-0.json");
    assert!(mixture.contains("standard/deal-0.json: it is for 2 players in `standard`"), "{mixture}");
    let mut unplayed: serde_json::Value =
        serde_json::from_slice(&fs::read(folder.0.path().join("deal-1.json")).unwrap()).unwrap();
    unplayed["actions"] = json!([]);
    folder.write("unplayed.json", unplayed.to_string());
    assert_eq!(folder.json("learn --out one --effort 1 --json unplayed.json deal-0.json")["games"], 1);
    for slip in ["--jsonl ./bot", "python3 deal-0.json"] {
        assert!(folder.refusal(&format!("learn --out new {slip}")).contains("put -- before"), "{slip}");
    }
    assert!(folder.refusal("learn --out deal-0.json deal-1.json").contains("is no profile"));
}

#[test]
fn a_lesson_that_was_stopped_resumes_to_the_same_bytes() {
    let folder = Folder::with("");
    // While the file `tired` is there, it asks for a pause when it comes to game 20.
    let pause = r#"do case $turn in *'-20","seat"'*) [ ! -e tired ] || exit 75;; esac;"#;
    folder.write("bot.sh", format!("echo >> starts; {}", LAST_MOVE.replacen("do", pause, 1)));
    let learn = |flags| format!("learn {LESSON} {flags} --jsonl -- sh bot.sh");
    let read = |name| fs::read(folder.0.path().join(name));
    let said = folder.run(&learn("--out whole --seed 1"));
    assert!(said.contains("plain epistemic") && said.contains("the partner alone"), "{said}");
    assert_eq!(read("starts").unwrap().len(), 2, "one program for each seat, in all batches");

    folder.write("tired", "");
    assert!(folder.refusal(&learn("--out cut --seed 1")).contains("with --resume goes on"));
    fs::remove_file(folder.0.path().join("tired")).unwrap();
    assert!(
        folder.refusal(&learn("--out cut --seed 1")).contains("unfinished run (practice, with 40 games and effort 1)")
    );
    assert!(folder.refusal(&learn("--out cut --seed 2 --resume")).contains("other settings"));
    folder.run(&learn("--out cut --resume"));
    assert!(read("cut").unwrap() == read("whole").unwrap());
    assert!(read("cut.games").is_err());
}

#[test]
fn a_stored_tournament_keeps_its_profiles_and_its_manifest_names_them() {
    let folder = with_profile();
    folder.write("bot.sh", LAST_MOVE);
    let bots = "[[bot]]\nagent = 'epistemic'\n[[bot]]\nagent = '@Piers.partner'\n\
                [[bot]]\nname = 'mine'\ncommand = 'sh bot.sh'\njsonl = true\npartner = true";
    let practice = "practice = true\npractice_games = 40\npractice_effort = 1";
    folder.write("roster.toml", format!("format = 'pool'\nvariant = 'very-small'\ndeals = 2\n{practice}\n{bots}"));
    folder.run("tournament roster.toml");
    fs::remove_file(folder.0.path().join("Piers.partner")).unwrap();
    let (games, manifest) = (folder.run("export --format jsonl"), folder.run("export --format roster"));
    assert!(games.lines().next().unwrap().contains("epistemic:partner=@"), "{games}");
    assert!(manifest.contains("needs a profile of `piers`") && manifest.contains("needs a profile of `mine`"));

    folder.write("manifest.toml", manifest);
    assert!(folder.refusal("tournament manifest.toml --db other.db").contains("copy that profile here"));
    folder.run("tournament manifest.toml");
    assert_eq!(folder.run("export --format jsonl"), games);
}

#[test]
fn a_bot_that_cannot_be_learnt_does_not_stop_the_others() {
    let folder = Folder::with("");
    folder.write("bot.sh", LAST_MOVE);
    let bots = [("dead", "sh -c 'exit 3'"), ("mine", "sh bot.sh")]
        .map(|(name, command)| format!("[[bot]]\nname = '{name}'\ncommand = \"{command}\"\njsonl = true\n"));
    let practice = "practice = true\npractice_games = 40\npractice_effort = 1";
    let roster =
        format!("format = 'cross-play'\nvariant = 'very-small'\ndeals = 2\n{practice}\n[[bot]]\nagent = 'epistemic'\n");
    folder.write("roster.toml", roster + &bots.concat());
    let ran = folder.command("tournament roster.toml").output().unwrap();
    let said = String::from_utf8_lossy(&ran.stderr);
    assert!(ran.status.success() && said.contains("dead could not be learnt"), "{said}");
    let manifest = folder.run("export --format roster");
    assert!(manifest.contains("needs a profile of `mine`") && !manifest.contains("profile of `dead`"), "{manifest}");
}

#[test]
fn an_assessment_with_practice_reports_the_trial_and_keeps_the_profile() {
    let folder = Folder::with("");
    let practice = "--practice --practice-games 40 --practice-effort 1";
    let report = folder.json(&format!("assess {RULES} --agent piers --deals 1 --seed 1 --out out --json {practice}"));
    assert!(report["practice"]["trial"]["learnt"]["games"].as_u64().unwrap() > 0);
    assert_eq!(folder.json(&format!("eval {RULES} --agent @out/bot.partner --games 1 --json"))["games"], 1);
    let page = fs::read_to_string(folder.0.path().join("out/report.html")).unwrap();
    assert!(page.contains("epistemic with the profile"));
}
