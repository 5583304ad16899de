import { type JSX, render } from "preact";
import { useEffect, useState } from "preact/hooks";

import { Home } from "./play/Home";
import { Play } from "./play/Play";
import { Drop } from "./review/Drop";
import { Review } from "./review/Review";
import { TournamentList } from "./tournaments/TournamentList";
import { TournamentPage } from "./tournaments/TournamentPage";

const SECTIONS = [
  ["play", "Play"],
  ["review", "Review"],
  ["tournaments", "Tournaments"],
];

/** Routes live in the fragment, so a seat's token is never part of a requested URL. */
function Screen({ route: [section, ...rest] }: { route: string[] }): JSX.Element {
  if (section === "review") return rest[0] ? <Review source={rest} /> : <Drop />;
  if (section === "tournaments") return rest[0] ? <TournamentPage id={rest[0]} /> : <TournamentList />;
  return rest[0] ? <Play id={rest[0]} token={rest[1] ?? ""} /> : <Home />;
}

function App(): JSX.Element {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => {
    addEventListener("hashchange", () => {
      setHash(location.hash);
      scrollTo(0, 0);
    });
  }, []);
  const route = (hash.slice(2) || "play").split("/");
  return (
    <>
      <header>
        <a class="brand" href="#/play">
          <span aria-hidden="true">✺</span> Hanabi arena
        </a>
        <nav aria-label="Sections">
          {SECTIONS.map(([path, name]) => (
            <a href={`#/${path}`} aria-current={route[0] === path ? "page" : undefined}>
              {name}
            </a>
          ))}
        </nav>
      </header>
      <main key={hash}>
        <Screen route={route} />
      </main>
    </>
  );
}

render(<App />, document.getElementById("app") ?? document.body);
