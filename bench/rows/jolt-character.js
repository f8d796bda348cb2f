// Jolt's `CharacterVirtual` on recorded ticks. Its vectors are written straight into the heap.

const [STATIC, MOVING] = [0, 1];

/** A world of static bodies, each `[shape, x, y, z]`. */
export function joltWorld(Jolt, bodies) {
  const pairs = new Jolt.ObjectLayerPairFilterTable(2);
  pairs.EnableCollision(STATIC, MOVING);
  const layers = new Jolt.BroadPhaseLayerInterfaceTable(2, 2);
  for (const layer of [STATIC, MOVING]) layers.MapObjectToBroadPhaseLayer(layer, new Jolt.BroadPhaseLayer(layer));
  const settings = new Jolt.JoltSettings();
  settings.mMaxBodies = bodies.length + 1;
  settings.mObjectLayerPairFilter = pairs;
  settings.mBroadPhaseLayerInterface = layers;
  settings.mObjectVsBroadPhaseLayerFilter = new Jolt.ObjectVsBroadPhaseLayerFilterTable(layers, 2, pairs, 2);
  const world = new Jolt.JoltInterface(settings);
  const system = world.GetPhysicsSystem();
  const [place, upright] = [new Jolt.RVec3(0, 0, 0), new Jolt.Quat(0, 0, 0, 1)];
  for (const [shape, x, y, z] of bodies) {
    place.Set(x, y, z);
    const body = new Jolt.BodyCreationSettings(shape, place, upright, Jolt.EMotionType_Static, STATIC);
    system.GetBodyInterface().CreateAndAddBody(body, Jolt.EActivation_DontActivate);
    Jolt.destroy(body);
  }
  system.OptimizeBroadPhase();
  return world;
}

/**
 * `lookAhead` is its predictive contact distance. `gap` is how far above the floor the ticks were recorded: its position
 * leaves that out, and it always adds its own.
 */
export function joltReplay(
  Jolt,
  world,
  ticks,
  { walkers, radius, halfHeight, stepHeight, snapDistance, skin, gap },
  lookAhead,
) {
  const settings = new Jolt.CharacterVirtualSettings();
  settings.mShape = new Jolt.CapsuleShape(halfHeight, radius);
  settings.mMaxSlopeAngle = Math.PI / 4;
  settings.mCharacterPadding = skin;
  settings.mPredictiveContactDistance = lookAhead;
  settings.mSupportingVolume = new Jolt.Plane(new Jolt.Vec3(0, 1, 0), halfHeight);
  const gait = new Jolt.ExtendedUpdateSettings();
  gait.mStickToFloorStepDown = new Jolt.Vec3(0, -snapDistance, 0);
  gait.mWalkStairsStepUp = new Jolt.Vec3(0, stepHeight, 0);
  const [position, velocity, gravity] = [new Jolt.RVec3(0, 0, 0), new Jolt.Vec3(0, 0, 0), new Jolt.Vec3(0, -10, 0)];
  const characters = Array.from(
    { length: walkers },
    () => new Jolt.CharacterVirtual(settings, position, new Jolt.Quat(0, 0, 0, 1), world.GetPhysicsSystem()),
  );
  const broad = new Jolt.DefaultBroadPhaseLayerFilter(world.GetObjectVsBroadPhaseLayerFilter(), MOVING);
  const narrow = new Jolt.DefaultObjectLayerFilter(world.GetObjectLayerPairFilter(), MOVING);
  const [bodies, shapes, allocator] = [new Jolt.BodyFilter(), new Jolt.ShapeFilter(), world.GetTempAllocator()];
  const [positionAt, velocityAt] = [Jolt.getPointer(position) / 4, Jolt.getPointer(velocity) / 4];
  const ends = new Float64Array(ticks.length / 2);
  return () => {
    const heap = Jolt.HEAPF32;
    for (let i = 0; 6 * i < ticks.length; i++) {
      const character = characters[i % walkers];
      for (let axis = 0; axis < 3; axis++) {
        heap[positionAt + axis] = ticks[6 * i + axis];
        heap[velocityAt + axis] = 60 * ticks[6 * i + 3 + axis];
      }
      heap[positionAt + 1] -= gap;
      character.SetPosition(position);
      character.SetLinearVelocity(velocity);
      character.ExtendedUpdate(1 / 60, gravity, gait, broad, narrow, bodies, shapes, allocator);
      const end = Jolt.getPointer(character.GetPosition()) / 4;
      for (let axis = 0; axis < 3; axis++) ends[3 * i + axis] = heap[end + axis];
      ends[3 * i + 1] += gap;
    }
    return ends;
  };
}
