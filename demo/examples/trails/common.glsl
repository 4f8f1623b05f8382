const int SPARKS = 3;

vec2 spark_position(int spark, float time)
{
    float angle = 2.5 * time + 2.094 * float(spark);
    return vec2(0.7 * sin(angle), 0.35 * sin(2.0 * angle + float(spark)));
}

vec3 spark_color(int spark)
{
    return 0.55 + 0.45 * cos(2.094 * (float(spark) + vec3(0.0, 0.8, 1.7)));
}
