// Every file of tests, in one process, so that they share the browser and the servers.
import "./connection.test.js";
import "./play.test.js";
import "./review.test.js";
import "./sections.test.js";
import "./slips.test.js";
import "./tournament.test.js";
