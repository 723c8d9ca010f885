// Zoom and search for a flame graph that is whole without them. Names are only ever read and written as text.
(() => {
    "use strict";

    const graph = document.getElementById("frames");
    const details = document.getElementById("details");
    const [left, width, letter, indent] = ["left", "width", "letter", "indent"].map((key) => +graph.dataset[key]);

    // Each frame is followed by those under it.
    const frames = Array.from(graph.children, (element) => {
        const [title, box, label] = element.children;
        const summary = title.textContent;
        const name = summary.slice(0, summary.lastIndexOf(" ("));
        const { depth, start, share } = element.dataset;
        return { element, box, label, summary, name, depth: +depth, start: +start, share: +share };
    });
    const frameAt = (event) => frames.find((frame) => frame.element === event.target.parentNode);

    function place(frame, start, share) {
        const size = share * width;
        const room = Math.floor((size - 2 * indent) / letter);
        const letters = room < 3 ? [] : Array.from(frame.name);
        frame.box.setAttribute("x", left + start * width);
        frame.box.setAttribute("width", size - Math.min(1, size / 4));
        frame.label.setAttribute("x", left + start * width + indent);
        frame.label.textContent = letters.length > Math.max(room, 0) ?
            letters.slice(0, room - 1).join("") + "…" : letters.join("");
    }

    function zoom(target) {
        const callers = new Set();
        const index = frames.indexOf(target);
        for (let earlier = index, depth = target.depth - 1; depth >= 0; --earlier) {
            if (frames[earlier].depth === depth) {
                callers.add(frames[earlier]);
                --depth;
            }
        }
        let inside = false;
        for (const frame of frames) {
            inside = frame === target || (inside && frame.depth > target.depth);
            frame.element.classList.toggle("caller", callers.has(frame));
            frame.element.classList.toggle("hidden", !inside && !callers.has(frame));
            if (inside) {
                place(frame, (frame.start - target.start) / target.share, frame.share / target.share);
            } else if (callers.has(frame)) {
                place(frame, 0, 1);
            }
        }
    }

    // A match under another adds nothing to the share.
    let found = "";
    function search(text) {
        const wanted = text.toLowerCase();
        let share = 0;
        let matchDepth = Infinity;
        for (const frame of frames) {
            const matches = wanted !== "" && frame.depth > 0 && frame.name.toLowerCase().includes(wanted);
            frame.element.classList.toggle("match", matches);
            if (frame.depth <= matchDepth) {
                matchDepth = matches ? frame.depth : Infinity;
                share += matches ? frame.share : 0;
            }
        }
        found = wanted === "" ? "Click a frame to zoom. / searches, and Escape resets." :
            `Matches cover ${(100 * share).toFixed(2)}% of the whole graph.`;
        details.textContent = found;
    }

    const html = (tag, properties) =>
        Object.assign(document.createElementNS("http://www.w3.org/1999/xhtml", tag), properties);
    const input = html("input", { type: "search", placeholder: "Search", title: "Search for part of a name" });
    const button = html("button", { textContent: "Reset" });
    const bar = html("div", { style: "text-align: right; padding: 2px" });
    const controls = document.createElementNS(graph.namespaceURI, "foreignObject");
    for (const [name, value] of Object.entries({ x: left + width - 330, y: 8, width: 330, height: 30 })) {
        controls.setAttribute(name, value);
    }
    bar.append(input, button);
    controls.append(bar);
    graph.before(controls);
    graph.classList.add("zoomable");

    function reset() {
        input.value = "";
        search("");
        zoom(frames[0]);
    }

    input.addEventListener("input", () => search(input.value));
    button.addEventListener("click", reset);
    graph.addEventListener("click", (event) => zoom(frameAt(event) || frames[0]));
    graph.addEventListener("mouseover", (event) => {
        details.textContent = frameAt(event) ? frameAt(event).summary : found;
    });
    graph.addEventListener("mouseleave", () => {
        details.textContent = found;
    });
    document.addEventListener("keydown", (event) => {
        if (event.key === "Escape") {
            reset();
        } else if (event.key === "/" && event.target !== input) {
            event.preventDefault();
            input.focus();
        }
    });
    search("");
})();
