// Adds to each result with three pictures a slider, a flip button, and a zoom that shows pixel values.
"use strict";

const ZOOM_COLUMNS = 7, ZOOM_ROWS = 5;

function append(parent, tag, properties) {
    return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

function appendFigure(parent, caption) {
    const figure = append(parent, "figure");
    append(figure, "figcaption", {textContent: caption});
    return figure;
}

// The pixels around (x, y), row by row: RGB, RGBA in a translucent picture, or null outside the picture.
function readPixels(figure, x, y) {
    const [shown, values] = figure.querySelectorAll("img");
    const left = x - (ZOOM_COLUMNS >> 1), top = y - (ZOOM_ROWS >> 1);
    const read = (image, offset) => {
        const context = new OffscreenCanvas(ZOOM_COLUMNS, ZOOM_ROWS).getContext("2d");
        context.drawImage(image, -left, -top - offset);
        return context.getImageData(0, 0, ZOOM_COLUMNS, ZOOM_ROWS).data;
    };
    const colours = read(values ?? shown, 0), alphas = values && read(values, shown.naturalHeight);
    return Array.from({length: ZOOM_COLUMNS * ZOOM_ROWS}, (_, i) => {
        const column = left + i % ZOOM_COLUMNS, row = top + Math.floor(i / ZOOM_COLUMNS);
        if (column < 0 || row < 0 || column >= shown.naturalWidth || row >= shown.naturalHeight)
            return null;
        return [...colours.subarray(i * 4, i * 4 + 3), ...(alphas ? [alphas[i * 4]] : [])];
    });
}

function fillZoom(grid, pixels, others) {
    grid.replaceChildren();
    pixels.forEach((pixel, i) => {
        const cell = append(grid, "div");
        if (!pixel)
            return;
        const [red, green, blue] = pixel;
        cell.textContent = pixel.join("\n");
        cell.style.background = `rgb(${red} ${green} ${blue})`;
        cell.style.color = red + 2 * green + blue > 500 ? "#000" : "#fff";
        cell.classList.toggle("differs", [0, 1, 2, 3].some(c => (pixel[c] ?? 255) !== (others[i][c] ?? 255)));
        cell.classList.toggle("centre", i === pixels.length >> 1);
    });
}

// Returns the function that moves both zooms to a pixel.
function addZooms(inspector, sides, captions) {
    const zooms = sides.map(() => appendFigure(inspector, ""));
    const grids = zooms.map(zoom => append(zoom, "div", {className: "zoom"}));
    return (x, y) => {
        const pixels = sides.map(side => readPixels(side, x, y));
        zooms.forEach((zoom, i) => {
            zoom.firstChild.textContent = `(${x}, ${y}) in ${captions[i]}`;
            fillZoom(grids[i], pixels[i], pixels[1 - i]);
        });
    };
}

function addSlider(inspector, sides, captions) {
    const figure = appendFigure(inspector, "");
    const stack = append(figure, "div", {className: "stack"});
    for (const side of sides)
        stack.append(side.querySelector("img").cloneNode());
    const controls = append(figure, "div", {className: "controls"});
    const slider = append(controls, "input", {type: "range", ariaLabel: "Where the two pictures meet"});
    const split = percent => {
        slider.value = percent;
        stack.style.setProperty("--split", `${percent}%`);
        figure.firstChild.textContent = {0: captions[1], 100: captions[0]}[percent] ?? captions.join(" | ");
    };
    slider.oninput = () => split(slider.value);
    append(controls, "button", {textContent: "Flip", onclick: () => split(slider.value > 0 ? 0 : 100)});
    split(50);
}

// The zoom follows the pointer until a click pins it. Arrow keys move it a pixel at a time.
function followPointer(section, zoomTo) {
    const {naturalWidth: width, naturalHeight: height} = section.querySelector("img");
    let x, y, pinned = false;
    const moveTo = (column, row) => {
        x = Math.min(Math.max(Math.floor(column), 0), width - 1);
        y = Math.min(Math.max(Math.floor(row), 0), height - 1);
        zoomTo(x, y);
    };
    section.tabIndex = 0;
    section.onclick = section.onpointermove = event => {
        if (event.target.tagName !== "IMG" || (pinned && event.type !== "click"))
            return;
        pinned = event.type === "click" && !pinned;
        const box = event.target.getBoundingClientRect();
        moveTo((event.clientX - box.left) / box.width * width, (event.clientY - box.top) / box.height * height);
    };
    section.onkeydown = event => {
        const step = {ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1]}[event.key];
        if (step && event.target === section) {
            event.preventDefault();
            moveTo(x + step[0], y + step[1]);
        }
    };
    moveTo(Number(section.dataset.x), Number(section.dataset.y));
}

addEventListener("load", () => {
    for (const section of document.querySelectorAll("section:has(figure:nth-child(3))")) {
        const sides = [...section.querySelectorAll("figure")].slice(0, 2);
        const captions = sides.map(side => side.firstChild.textContent);
        const inspector = append(section, "div", {className: "inspector"});
        section.classList.add("inspectable");
        followPointer(section, addZooms(inspector, sides, captions));
        addSlider(inspector, sides, captions);
    }
});
