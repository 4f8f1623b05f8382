// Builds the annotated source and the trace from the page's data, and steps through the trace.
'use strict';
const data = JSON.parse(document.getElementById('data').textContent);
const byId = id => document.getElementById(id);

function add(parent, tag, className, text) {
    const element = parent.appendChild(document.createElement(tag));
    element.className = className;
    element.textContent = text ?? '';
    return element;
}

const percent = share => `${(100 * share).toFixed(1)}%`;

// Returns the file's rows, by line number. A file whose text is unknown has rows only where there is something to say.
function addFile(name, file) {
    const box = add(byId('sources'), 'div', ''), rows = new Map();
    add(box, 'h2', '', name);
    const numbers = new Set([...file.lines.keys()].map(i => i + 1));
    [...file.cost, ...file.findings].forEach(([line]) => numbers.add(line));
    for (const number of [...numbers].sort((a, b) => a - b)) {
        const row = add(box, 'div', 'line');
        add(row, 'span', 'share');
        add(row, 'span', 'number', number);
        add(row, 'span', 'code', file.lines[number - 1]);
        rows.set(number, row);
    }
    for (const [line, share, idle, loop] of file.cost) {
        const cell = rows.get(line).firstChild;
        cell.textContent = percent(share);
        cell.title = `${percent(idle)} of it in idle lanes`;
        cell.style.setProperty('--bar', percent(share / dearest));
        if (loop)
            add(rows.get(line), 'span', 'note loop', loop);
    }
    for (const [line, text, map] of file.findings) {
        const note = add(rows.get(line), 'span', 'note finding', text);
        if (map)
            Object.assign(add(note, 'img', ''), {alt: 'Its pixels, in red', src: `data:image/png;base64,${map}`});
    }
    return rows;
}

const dearest = Object.values(data.files).reduce((most, file) => Math.max(most, file.cost[0]?.[1] ?? 0), 1e-9);
const rowsOfFiles = [];
Object.entries(data.files).sort((a, b) => a[1].index - b[1].index)
    .forEach(([name, file]) => rowsOfFiles.push(addFile(name, file)));
byId('summary').textContent = [data.trace, data.cost].filter(Boolean).join('\n');

for (const image of data.pixel ? document.querySelectorAll('.marked img') : []) {
    image.decode().then(() => {
        const style = add(image.parentNode, 'i', '').style;
        style.left = percent((data.pixel[0] + 0.5) / image.naturalWidth);
        style.top = percent((data.pixel[1] + 0.5) / image.naturalHeight);
        image.style.height = 'auto';
        image.style.width = `${26 * image.naturalWidth / image.naturalHeight}vh`;
    });
}

// All events' steps in one list. A step's element is made only when the step that holds it is first opened.
const steps = [], LONGEST_OPEN_LOOP = 12;
let current = -1, valueNote = null;

function addSteps(box, first, end) {
    for (let index = first; index < end; index = steps[index].end) {
        const step = steps[index], hasInner = step.end > index + 1;
        const holder = hasInner ? add(box, 'details', '') : box;
        step.element = add(holder, hasInner ? 'summary' : 'div', 'step');
        add(step.element, 'small', '', step.line || '');
        add(step.element, 'span', '', step.text);
        if (step.mark)
            add(step.element, 'em', '', `\u2190 ${step.mark}`);
        step.element.onclick = () => select(index);
        if (!hasInner)
            continue;
        step.open = () => {
            if (holder.children.length === 1)
                addSteps(add(holder, 'div', ''), index + 1, step.end);
            holder.open = true;
        };
        holder.ontoggle = () => holder.open && step.open();
        if (!steps[step.parent]?.isLoop && (!step.isLoop || step.end - index <= LONGEST_OPEN_LOOP))
            step.open();
    }
}

function reveal(index) {
    if (index >= 0) {
        reveal(steps[index].parent);
        steps[index].open();
    }
}

function select(index) {
    const step = steps[index];
    if (!step)
        return;
    reveal(step.parent);
    document.querySelectorAll('.current').forEach(element => element.classList.remove('current'));
    valueNote?.remove();
    current = index;
    const row = rowsOfFiles[step.file]?.get(step.line);
    valueNote = row && add(row, 'span', 'note value', step.text);
    for (const element of [step.element, row].filter(Boolean)) {
        element.classList.add('current');
        element.scrollIntoView({block: 'nearest'});
    }
}

for (const event of data.events) {
    const first = steps.length, open = [];
    for (const [file, line, text, end, mark, isLoop] of event.steps) {
        while (open.length && steps[open.at(-1)].end <= steps.length)
            open.pop();
        steps.push({file, line, text, end: first + end, mark, isLoop, parent: open.at(-1) ?? -1});
        open.push(steps.length - 1);
    }
    add(byId('events'), 'pre', '', event.text);
    addSteps(add(byId('events'), 'div', ''), first, steps.length);
}

const moves = [
    ['Back', 'ArrowUp', () => current - 1],
    ['Step', 'ArrowDown', () => current + 1],
    ['Over', 'ArrowRight', () => steps[current].end],
    ['Out', 'ArrowLeft', () => steps[steps[current].parent]?.end],
];
for (const [label, key, target] of steps.length ? moves : []) {
    const button = add(byId('controls'), 'button', '', label);
    button.title = key.replace('Arrow', 'The key: ');
    button.onclick = () => select(target());
    addEventListener('keydown', event => {
        if (event.key === key) {
            event.preventDefault();
            button.click();
        }
    });
}
select(Math.max(steps.findIndex(step => step.mark), 0));
