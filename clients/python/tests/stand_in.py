"""A chat endpoint on loopback that is slow, fails, and answers badly."""

import itertools
import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class StandIn(ThreadingHTTPServer):
    daemon_threads, request_queue_size, asks_pause = True, 128, True

    def __init__(self, troubles=True, gather=0, script=None):
        """The first requests wait, for a while, until `gather` are in flight.

        `script` gets each request's messages, and may give a status and a body to send instead.
        """
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_address[1]}/v1"
        self.troubles, self.gather, self.down_after = troubles, gather, None
        self.numbers, self.changed = itertools.count(1), threading.Condition()
        self.in_flight = self.most_in_flight = 0
        self.answered, self.keys, self.script = [], set(), script
        self.requests, self.header_values = [], set()
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        """A client that has left is no error here."""


def completion(content, finish_reason="stop"):
    message = {"role": "assistant", "content": content}
    choice = {"index": 0, "finish_reason": finish_reason, "message": message}
    usage = {"prompt_tokens": 100, "completion_tokens": 7, "total_tokens": 107}
    about = {"id": "1", "object": "chat.completion", "created": 0, "model": "stand-in"}
    return 200, {**about, "choices": [choice], "usage": usage}


TOO_LONG = 400, {"error": {"message": "too long", "code": "context_length_exceeded"}}


def answer(prompt, badly):
    if "Answer: yes" in prompt or "`Answer:`" in prompt:
        return "Hard to say." if badly else "I think so.\nAnswer: yes"
    return "I would rather dance. Move: play 9" if badly else "Let me see.\nMove: **Play slot 1**"


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_POST(self):
        server, number = self.server, next(self.server.numbers)
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        messages = request["messages"]
        server.keys.add(key := self.headers["authorization"])
        server.header_values.update(self.headers.values())
        server.requests.append(messages)
        if scripted := server.script and server.script(messages):
            return self.reply(*scripted, request.get("stream"))
        with server.changed:
            server.in_flight += 1
            server.most_in_flight = max(server.most_in_flight, server.in_flight)
            server.changed.notify_all()
            server.changed.wait_for(lambda: server.most_in_flight >= server.gather, 20)
        time.sleep(0.01 * (number % 4))
        with server.changed:
            server.in_flight -= 1
        trouble = number % 23 if server.troubles else 0
        if trouble == 3 or len(server.answered) >= (server.down_after or 10**9):
            return self.reply(500, {"error": {"message": f"cannot serve {key}"}})
        if trouble in (7, 11):
            return self.reply(*{7: (429, {}), 11: (200, {"choices": []})}[trouble])
        if trouble == 15:
            return self.connection.close()
        prompt = str(messages[-1]["content"])
        server.answered.append(prompt)
        content = answer(prompt, trouble in (5, 17) and len(messages) < 3)
        self.reply(*completion(content), request.get("stream"))

    def reply(self, status, body, streamed=False):
        if streamed := streamed and status == 200:
            choices = [it | {"delta": it["message"]} for it in body["choices"]]
            body = body | {"object": "chat.completion.chunk", "choices": choices}
        text = json.dumps(body)
        data = (f"data: {text}\n\ndata: [DONE]\n\n" if streamed else text).encode()
        self.send_response(status)
        self.send_header("content-type", "text/event-stream" if streamed else "application/json")
        self.send_header("content-length", str(len(data)))
        if self.server.asks_pause:
            self.send_header("retry-after-ms", "5")
        self.end_headers()
        self.wfile.write(data)
