//! `hanabi play`.

use std::{
    fs::File,
    io::{self, BufRead, IsTerminal, Seek, Write},
    path::PathBuf,
    str::FromStr,
};

use anyhow::{Context, Result, ensure};
use console::{Term, style};

use super::{advise, input, rules::RuleArgs, show, variants};
use crate::{
    agent::{
        AgentError, AgentSpec,
        lineup::{Lineup, Occupant, Seats},
    },
    formats::hanab_live,
    game::{Game, Move, Seed, Variant, Wording, seat_name},
    runtime::advisor::{Situation, default_adviser},
};

const HINTED_MOVES: usize = 3;
const ERASE_SCROLLBACK: &str = "\x1b[3J";
const HELP: &str = "\
Moves: play 1, discard 3, clue b red, clue b 5 (or p 1, d 3, c b r).
Also: hint, help, quit. Slot 1 is the oldest card.
`?=RB:5` is a card whose clues leave red or blue, and rank 5.
Where that misleads, `!` marks a card that a clue has touched, and `~` one that none has.";

fn help(out: &mut impl Write, variant: Variant) -> io::Result<()> {
    writeln!(out, "{HELP}")?;
    if variant.is_plain_but_for_rainbows() {
        return variant.clue_rule().text().map_or(Ok(()), |rule| writeln!(out, "{rule}"));
    }
    writeln!(out, "`?=RB:5=G:*` may also be any green card. This variant has these suits and clues:")?;
    variants::write_table(out, variant)
}

#[derive(clap::Args)]
pub struct PlayArgs {
    /// Who takes the next seat: `human`, or an agent as NAME[:key=value]... [default: human]
    #[arg(long = "seat", value_name = "WHO")]
    seats: Vec<SeatChoice>,
    /// Seats at the table [default: one for each --seat, and at least 2]
    #[arg(long, value_name = "N")]
    players: Option<u8>,
    /// The agent that gives hints and fills the other seats [default: the default agent, which searches for hints]
    #[arg(long, value_parser = AgentSpec::parse_with_files)]
    agent: Option<AgentSpec>,
    /// Fixes the deck [default: a secret one, shown at the end]
    #[arg(long, value_parser = clap::builder::NonEmptyStringValueParser::new())]
    seed: Option<String>,
    /// Which of the seed's deals to play
    #[arg(long, value_name = "N", default_value_t = 0)]
    deal: u64,
    /// Write the game to this new file, in hanab.live's format
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    #[command(flatten)]
    rules: RuleArgs,
}

#[derive(Clone)]
enum SeatChoice {
    Human,
    Agent(AgentSpec),
}

impl FromStr for SeatChoice {
    type Err = AgentError;

    fn from_str(text: &str) -> Result<Self, AgentError> {
        if text.trim().eq_ignore_ascii_case("human") {
            Ok(Self::Human)
        } else {
            AgentSpec::parse_with_files(text).map(Self::Agent)
        }
    }
}

struct TerminalGame {
    game: Game,
    names: Vec<String>,
    seats: Seats,
    people: usize,
    adviser: AgentSpec,
    saved: Option<File>,
}

pub fn run(args: PlayArgs) -> Result<()> {
    let adviser = args.agent.clone().unwrap_or_else(default_adviser);
    adviser.build()?;
    let mut seats = if args.seats.is_empty() { vec![SeatChoice::Human] } else { args.seats };
    let players = args.players.unwrap_or(seats.len().clamp(2, u8::MAX.into()) as u8);
    let rules = args.rules.for_players(players)?;
    adviser.check_rules(&rules)?;
    ensure!(
        seats.len() <= usize::from(players),
        "{} seats are named for {players} players; raise --players",
        seats.len()
    );
    seats.resize(players.into(), SeatChoice::Agent(args.agent.unwrap_or_default()));

    let seed = args.seed.map_or_else(Seed::secret, |text| Ok(Seed::new(text)))?;
    let deal = seed.deal(rules, args.deal)?;
    let seated = |choice: &SeatChoice| match choice {
        SeatChoice::Human => Ok(("human".to_owned(), Occupant::Caller)),
        SeatChoice::Agent(spec) => {
            spec.check_rules(&rules).and_then(|()| Occupant::fair(spec)).map(|occupant| (spec.to_string(), occupant))
        }
    };
    let people = seats.iter().filter(|choice| matches!(choice, SeatChoice::Human)).count();
    let (names, occupants): (Vec<_>, Vec<_>) = seats.iter().map(seated).collect::<Result<_, _>>()?;
    let mut seats: Seats = occupants.into_iter().collect();
    let mut terminal = TerminalGame { game: Game::new(seats.start(&deal)), names, seats, people, adviser, saved: None };
    // Created first, so that a bad path does not cost a whole game.
    let create =
        |path: PathBuf| File::create_new(&path).with_context(|| format!("cannot save to {}", input::name(&path)));
    terminal.saved = args.save.map(create).transpose()?;
    terminal.save()?;

    let mut out = io::stdout();
    terminal.play(&mut out)?;
    writeln!(out)?;
    show::table(&mut out, &terminal.game, &Wording::new(&terminal.names, false), None)?;
    writeln!(out, "\n{} {}", style("Result:").bold(), show::outcome(&terminal.game))?;
    Ok(writeln!(out, "Seed {}, deal {}", show::plain(seed.text()), args.deal)?)
}

impl TerminalGame {
    /// After every move, so that Ctrl-C loses nothing. The text only grows, so it covers the last.
    fn save(&mut self) -> Result<()> {
        let Some(file) = &mut self.saved else { return Ok(()) };
        let text = format!("{}\n", hanab_live::write(&self.game, &self.names)?);
        file.rewind().and_then(|()| file.write_all(text.as_bytes())).context("cannot save the game")
    }

    /// Plays until the game ends or a person quits.
    fn play(&mut self, out: &mut impl Write) -> Result<()> {
        if self.people > 0 {
            help(out, self.game.rules().variant)?;
        }
        while self.game.end().is_none() {
            let mut state = *self.game.state();
            let action = match self.seats.choose(&state) {
                None => self.ask_person(out, state.table().to_move())?,
                chosen => chosen,
            };
            let Some(action) = action else { break };
            self.game.redo(&self.seats.make(&mut state, action)?);
            self.save()?;
            self.tell_moves(out, 1)?;
        }
        Ok(())
    }

    fn tell_moves(&self, out: &mut impl Write, count: usize) -> io::Result<()> {
        let events = self.game.events();
        let mut latest = (1..).zip(events).skip(events.len().saturating_sub(count));
        latest.try_for_each(|(turn, event)| writeln!(out, "{turn:>3}. {}", event.text(self.game.rules().variant)))
    }

    /// A legal move, or `None` if the person quits.
    fn ask_person(&self, out: &mut impl Write, seat: usize) -> Result<Option<Move>> {
        let letter = seat_name(seat);
        if self.people > 1 && io::stdout().is_terminal() {
            // The last person's screen shows this person's cards.
            if !self.game.events().is_empty() {
                Term::stdout().clear_screen()?;
                write!(out, "{ERASE_SCROLLBACK}")?;
                self.tell_moves(out, self.names.len())?;
            }
            if prompt(out, &format!("Pass the keyboard to seat {letter}, then press Enter. "))?.is_none() {
                return Ok(None);
            }
        }
        writeln!(out)?;
        show::table(out, &self.game, &Wording::new(&self.names, false), Some(seat))?;
        while let Some(line) = prompt(out, &format!("{letter}> "))? {
            match line.trim().to_lowercase().as_str() {
                "quit" | "q" | "exit" => break,
                "help" | "?" | "" => help(out, self.game.rules().variant)?,
                "hint" | "h" => {
                    let situation = Situation::new(&self.game, Some(seat), None)?;
                    // A hint shows moves as they are typed.
                    let wording = &Wording::default();
                    show::advice(
                        out,
                        &advise::recommend(&situation, &self.adviser, "", wording)?,
                        HINTED_MOVES,
                        wording,
                    )?;
                }
                text => match self.legal_move(seat, text) {
                    Ok(action) => return Ok(Some(action)),
                    Err(cause) => writeln!(out, "{} {cause}", style("Not possible:").red())?,
                },
            }
        }
        Ok(None)
    }

    fn legal_move(&self, seat: usize, text: &str) -> Result<Move> {
        let action = Move::parse(text, self.game.rules().variant)?;
        self.game.state().view(seat).check(action)?;
        Ok(action)
    }
}

/// `None` at the end of the input.
fn prompt(out: &mut impl Write, text: &str) -> io::Result<Option<String>> {
    write!(out, "{}", style(text).bold())?;
    out.flush()?;
    let mut line = Vec::new();
    let read = io::stdin().lock().read_until(b'\n', &mut line)?;
    Ok((read > 0).then(|| String::from_utf8_lossy(&line).into_owned()))
}
