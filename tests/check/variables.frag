// Drawn at 8x8. A line says what must be found on it, and in how many pixels. All others must be quiet.
struct Hit {
    bool exists;
    float distance;
};

float forgotten;

Hit trace(float x)
{
    Hit hit;
    hit.exists = x > 3.0;
    if (hit.exists)
        hit.distance = x;
    return hit;
}

void split(float x, out float whole, out float unused)
{
    whole = floor(x);
}

void mainImage(out vec4 color, vec2 at)
{
    int column = int(at.x);
    float sometimes, whole, unused, never, list[8], sum = 0.0;
    if (column > 1)
        sometimes = 1.0;
    sum += sometimes;                                  // uninitialised 16
    sum += forgotten;                                  // uninitialised 64
    sum += 1.0 / never;                                // uninitialised 64
    for (int i = 0; i < 5; i++)
        list[i] = at.y;
    sum += list[column];                               // uninitialised 24
    bool flag;
    if (!flag)                                         // uninitialised 64
        sum++;

    Hit hit = trace(at.x), copy = hit;
    float distance = copy.distance;
    bool exists = copy.exists;
    if (exists && distance < 6.0)
        sum += distance;
    sum += exists ? distance : whole = 0.0;
    split(at.x, whole, unused);
    vec3 partial, indexed;
    partial.xy = at;
    for (int i = 0; i < 3; i++)
        indexed[i] = at.x;
    vec3 scaled = partial * 2.0 + indexed;
    color = vec4(scaled.xy / 20.0, (sum + whole) / 20.0, 1.0);
}
