"""A stand-in for Canvas's API and its file store, on two loopback ports.

It follows instructure/canvas-lms: `SubmissionsApiController`, `Api::V1::Submission`,
`AbstractAssignment#grade_student` and `#submit_homework`, `Submission::Tardiness` and
`#hide_grade_from_student?`, `LatePolicy`, and `doc/api/` on paging, throttling and file uploads.

    canvas.enrol(ADA); canvas.hand_in(ADA, {"ps1.ipynb": content})
    canvas.fail("PUT", "submissions/4101", "lose reply")
"""

import json
import re
import threading
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from email import message_from_bytes
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from math import ceil
from urllib.parse import parse_qs, urlencode, urlsplit

TOKEN = "7~StandInTokenOnly0123456789"
DUE = "2026-03-02T23:59:59Z"
ON_TIME = "2026-03-02T21:41:00Z"
TEACHER = 1
_ASSIGNMENT = "/api/v1/courses/12/assignments/55"


def user_id(student):
    return 4000 + student.number


@dataclass
class Submission:
    student: object
    enrolment: str
    due: str | None
    attempts: list = field(default_factory=list)
    comments: list = field(default_factory=list)
    group: int | None = None
    entered_score: float | None = None
    graded_at: str | None = None
    grade_is_current: bool = True
    excused: bool | None = None
    late_policy_status: str | None = None
    seconds_late_override: int | None = None
    custom_grade_status_id: int | None = None
    posted_at: str | None = None


@dataclass
class Request:
    server: str
    method: str
    path: str
    query: dict
    headers: dict
    body: bytes

    @property
    def form(self):
        return parse_qs(self.body.decode())


class Canvas:
    def __init__(self):
        self.assignment = {"id": 55, "name": "Bayes HW1", "points_possible": 20.0}
        self.assignment |= {"grading_type": "points", "group_category_id": None}
        self.submissions, self.groups, self.files, self.requests = {}, {}, {}, []
        self.late_percent = None  # the course has no late policy
        self.page_size = 100
        self.links_to = None
        self.is_old = False  # and so ignores `prefer_points_over_scheme`
        self.upload_reply = 302  # from S3; Canvas's own file service answers 201
        self.before = lambda request: None
        self._faults, self._ids = [], count(9000)
        self._lock, self._closed = threading.RLock(), threading.Event()
        self._servers = [self._serve("canvas"), self._serve("store")]
        self.origin, self.store = (f"http://127.0.0.1:{s.server_port}" for s in self._servers)
        self.url = f"{self.origin}/courses/12/assignments/55"

    def close(self):
        self._closed.set()
        for server in self._servers:
            server.shutdown()
            server.server_close()

    # What students and teachers do in Canvas.

    def enrol(self, *students, due=DUE, enrolment="student"):
        self.submissions |= {user_id(each): Submission(each, enrolment, due) for each in students}

    def of(self, student):
        return self.submissions[user_id(student)]

    def group(self, number, *students):
        self.assignment["group_category_id"] = 3
        self.groups[number] = [user_id(each) for each in students]

    def hand_in(self, student, files=None, time=ON_TIME, body=None):
        attachments = [self._attach(name, content) for name, content in (files or {}).items()]
        group, members = self._group_of(user_id(student))
        for each in members:
            attempt = {"attempt": len(each.attempts) + 1, "submitted_at": time, "body": body}
            each.attempts.append(attempt | ({"attachments": attachments} if attachments else {}))
            each.group, each.grade_is_current = group, each.entered_score is None
        return attachments

    def grade(self, student, score, time="2026-03-10T12:00:00Z"):
        """The submissions that got the grade, by user id, with those of inactive members."""
        group, members = self._group_of(user_id(student))
        if self.assignment.get("grade_group_students_individually"):
            members = [self.of(student)]
        graded = [each for each in members if each.student == student or not each.excused]
        for each in graded:
            each.entered_score, each.graded_at, each.grade_is_current = score, time, True
            each.group, each.excused = group, False
            if not self.assignment.get("post_manually"):
                each.posted_at = time
        return sorted(graded, key=lambda each: user_id(each.student))

    def scores(self):
        """As the gradebook shows them, after Canvas's own penalty."""
        shown = (self._submission_json(each, []) for each in self.submissions.values())
        pairs = zip(self.submissions.values(), shown, strict=True)
        return {each.student.login: x["score"] for each, x in pairs if x["score"] is not None}

    def pages(self, student):
        comments = self.of(student).comments
        return [self.files[file["id"]] for each in comments for file in each["attachments"]]

    def fail(self, method, path, how, times=1):
        """`how` is a status, "throttle", "old throttle", "stall", "cut", "html" or "lose reply"."""
        self._faults += [(method, path, how)] * times

    def mend(self):
        self._faults.clear()

    def sent(self, method, path=""):
        return [each for each in self.requests if each.method == method and path in each.path]

    def _group_of(self, user):
        group = next((id for id, members in self.groups.items() if user in members), None)
        return group, [self.submissions[each] for each in self.groups.get(group, [user])]

    def _attach(self, name, content):
        self.files[id := next(self._ids)] = content
        url = f"{self.origin}/files/{id}/download?download_frd=1"
        return {"id": id, "display_name": name, "size": len(content or b""), "url": url}

    # The API.

    def _submission_json(self, each, include):
        last = each.attempts[-1] if each.attempts else {"attempt": None, "submitted_at": None}
        late_s = 0
        if each.late_policy_status == "late":
            late_s = each.seconds_late_override or 0
        elif last["submitted_at"] and each.due:
            late = datetime.fromisoformat(last["submitted_at"]) - datetime.fromisoformat(each.due)
            late_s = max(0, late // timedelta(seconds=1))
        is_late = each.late_policy_status == "late" if each.late_policy_status else late_s > 0
        is_late = is_late and not (each.excused or each.custom_grade_status_id)
        score, points = each.entered_score, self.assignment["points_possible"]
        if score is not None and self.late_percent and is_late:
            score = max(0, score - points * self.late_percent * ceil(late_s / 86_400) / 100)
        reply = last | {
            "id": 70_000 + each.student.number,
            "user_id": user_id(each.student),
            "score": score,
            "entered_score": each.entered_score,
            "graded_at": each.graded_at,
            "grade_matches_current_submission": each.grade_is_current,
            "excused": each.excused,
            "cached_due_date": each.due,
            "late": is_late,
            "seconds_late": late_s,
            "late_policy_status": each.late_policy_status,
            "custom_grade_status_id": each.custom_grade_status_id,
            "posted_at": each.posted_at,
        }
        extras = {
            "submission_history": each.attempts or [last],
            "submission_comments": each.comments,
            "group": {"id": each.group, "name": each.group and f"Team {each.group}"},
        }
        return reply | {name: extras[name] for name in include}

    def _user_json(self, id, query):
        student = self.submissions[id].student
        reply = {"id": id, "name": student.name, "login_id": student.login}
        reply["sis_user_id"] = f"00{student.number}"
        return reply | ({"email": student.email} if "email" in query.get("include[]", []) else {})

    def _page(self, request, items):
        size = min(int(request.query.get("per_page", [10])[0]), self.page_size)
        page = int(request.query.get("page", [1])[0])
        query = urlencode(request.query | {"page": page + 1}, doseq=True)
        link = f'<{self.links_to or self.origin}{request.path}?{query}>; rel="next"'
        headers = {"Link": link} if page * size < len(items) else {}
        return 200, items[(page - 1) * size : page * size], headers

    def _answer(self, request):
        if request.server == "store":
            return self._answer_as_store(request)
        if request.headers.get("Authorization") != f"Bearer {TOKEN}":
            errors = {"errors": [{"message": "Invalid access token."}]}
            return 401, errors, {"WWW-Authenticate": 'Bearer realm="canvas-lms"'}
        path, query = request.path.replace(_ASSIGNMENT, "A"), request.query
        route = f"{request.method} {re.sub(r'[0-9]+', 'N', path.removeprefix('/api/v1/'))}"
        id = int(re.findall(r"\d+", f"0{path}")[-1])
        include = query.get("include[]", [])
        match route:
            case "GET A":
                return 200, self.assignment, {}
            case "GET A/submissions":
                everyone = [each for _, each in sorted(self.submissions.items())]
                return self._page(request, [self._submission_json(x, include) for x in everyone])
            case "GET A/submissions/N":
                return 200, self._submission_json(self.submissions[id], include), {}
            case "PUT A/submissions/N":
                return self._update(self.submissions[id], request.form)
            case "POST A/submissions/N/comments/files":
                file = self._attach(request.form["name"][0], None)
                params = {"key": json.dumps(file), "signature": "signed"}
                return 200, {"upload_url": f"{self.store}/upload", "upload_params": params}, {}
            case "GET files/N/create_success":
                return 200, json.loads(query["key"][0]), {}
            case "GET /files/N/download":
                return 302, b"", {"Location": f"{self.store}/{id}?signature=signed"}
            case "GET courses/N/users":
                kinds = query["enrollment_type[]"]
                ids = [id for id, each in self.submissions.items() if each.enrolment in kinds]
                return self._page(request, [self._user_json(each, query) for each in ids])
            case "GET courses/N/late_policy" if self.late_percent is not None:
                policy = {"late_submission_deduction_enabled": bool(self.late_percent)}
                return 200, {"late_policy": policy}, {}
            case "GET group_categories/N/groups":
                return self._page(request, [{"id": each} for each in self.groups])
            case "GET groups/N/users":
                return self._page(request, [self._user_json(x, query) for x in self.groups[id]])
        return 404, {"errors": [{"message": "The specified resource does not exist."}]}, {}

    def _answer_as_store(self, request):
        if request.method == "GET":
            content = self.files.get(int(request.path[1:]))
            return (404, b"", {}) if content is None else (200, content, {})
        head = f"Content-Type: {request.headers['Content-Type']}\n\n".encode()
        parts = {
            part.get_param("name", header="Content-Disposition"): part.get_payload(decode=True)
            for part in message_from_bytes(head + request.body).get_payload()
        }
        if list(parts) != ["key", "signature", "file"]:
            return 403, b"<Error>AccessDenied</Error>", {}
        file = json.loads(parts["key"])
        self.files[file["id"]] = parts["file"]
        self.files[file["id"], "json"] = file
        key = urlencode({"key": parts["key"]})
        location = f"{self.origin}/api/v1/files/{file['id']}/create_success?{key}"
        return self.upload_reply, b"", {"Location": location}

    def _update(self, submission, form):
        if grade := form.get("submission[posted_grade]"):
            is_gpa = self.assignment["grading_type"] == "gpa_scale" and grade == ["4"]
            prefers_points = form.get("prefer_points_over_scheme") == ["true"] and not self.is_old
            as_points = prefers_points or not is_gpa
            points = float(grade[0]) if as_points else self.assignment["points_possible"]
            submission = self.grade(submission.student, points)[0]  # which takes the comment too
        if text := form.get("comment[text_comment]"):
            files = [self.files[int(id), "json"] for id in form.get("comment[file_ids][]", [])]
            to_group = form.get("comment[group_comment]") == ["true"]
            _, members = self._group_of(user_id(submission.student))
            for each in members if to_group else [submission]:
                comment = {"id": next(self._ids), "author_id": TEACHER, "comment": text[0]}
                each.comments.append(comment | {"attachments": files})
        return 200, self._submission_json(submission, ["submission_comments"]), {}

    def _reply(self, request):
        """The status, content and headers; or None, for a connection that is just closed."""
        self.before(request)
        with self._lock:
            self.requests.append(request)
            fault = next(
                (x for x in self._faults if x[0] == request.method and x[1] in request.path), None
            )
            how = fault and self._faults.pop(self._faults.index(fault))[2]
            if how in (None, "lose reply", "cut"):
                status, content, headers = self._answer(request)
                content = content if isinstance(content, bytes) else json.dumps(content).encode()
                headers["Content-Length"] = len(content)
                reply = status, content[: len(content) // 2] if how == "cut" else content, headers
                return None if how == "lose reply" else reply
        if how == "stall":
            self._closed.wait(10)
            return None
        status, content = {
            "throttle": (429, b"429 Forbidden (Rate Limit Exceeded)"),
            "old throttle": (403, b"403 Forbidden (Rate Limit Exceeded)"),
            "html": (200, b"<html>Please log in</html>"),
        }.get(how) or (how, json.dumps({"error": f"No. You sent {TOKEN}"}).encode())
        return status, content, {"Content-Length": len(content)}

    def _serve(self, name):
        canvas = self

        class Handler(BaseHTTPRequestHandler):
            def respond(self):
                url, size = urlsplit(self.path), int(self.headers.get("Content-Length", 0))
                parts = url.path, parse_qs(url.query), dict(self.headers), self.rfile.read(size)
                if reply := canvas._reply(Request(name, self.command, *parts)):
                    status, content, headers = reply
                    self.send_response(status)
                    for header in headers.items():
                        self.send_header(*header)
                    self.end_headers()
                    self.wfile.write(content)

            do_GET = do_POST = do_PUT = respond

            def log_message(self, *_):
                pass

        class Server(ThreadingHTTPServer):
            request_queue_size = 64

        server = Server(("127.0.0.1", 0), Handler)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        return server
