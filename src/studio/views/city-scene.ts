// The scene in three dimensions. It draws only when something changes.
import {
  AmbientLight,
  BufferAttribute,
  BufferGeometry,
  CanvasTexture,
  DirectionalLight,
  DoubleSide,
  EdgesGeometry,
  GridHelper,
  Group,
  LineBasicMaterial,
  LineSegments,
  Mesh,
  MeshBasicMaterial,
  MeshLambertMaterial,
  PerspectiveCamera,
  Plane,
  PlaneGeometry,
  Raycaster,
  SRGBColorSpace,
  Vector2,
  Vector3,
  WebGLRenderer,
} from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import { tickStep } from "d3-array";
import { degrees } from "../../numeric/units.js";
import { add, subtract, type Vec3 } from "../../numeric/vec3.js";
import type { Backdrop } from "../../study/backdrop.js";
import { pixelsIn } from "../parts/hooks.js";
import type { Raster } from "./layers.js";
import type { Projector } from "./overlay.js";

const UP = new Vector3(0, 0, 1);

export class CityScene implements Projector {
  readonly gridM: number;
  private readonly renderer: WebGLRenderer;
  private readonly camera = new PerspectiveCamera(35);
  private readonly controls: OrbitControls;
  private readonly world = new Group();
  private readonly buildings: Mesh<BufferGeometry, MeshLambertMaterial>;
  private readonly layer = new Mesh(new PlaneGeometry(), new MeshBasicMaterial({ transparent: true, visible: false }));
  /** Single precision cannot hold a map's coordinates, so all is drawn about this. */
  private readonly middleM: Vec3;

  constructor(
    private readonly canvas: HTMLCanvasElement,
    { area: [west, south, east, north], trianglesM, usersHeightM }: Backdrop,
    private readonly onDraw: () => void,
  ) {
    const spanM = Math.max(east - west, north - south, 10);
    this.middleM = [(west + east) / 2, (south + north) / 2, 0];
    this.gridM = tickStep(0, spanM, 8);
    this.renderer = new WebGLRenderer({ canvas, antialias: true, alpha: true });
    this.renderer.setPixelRatio(devicePixelRatio);

    const geometry = new BufferGeometry().setAttribute("position", new BufferAttribute(trianglesM, 3));
    this.buildings = new Mesh(
      geometry,
      new MeshLambertMaterial({ flatShading: true, side: DoubleSide, polygonOffset: true, polygonOffsetFactor: 1 }),
    );
    const edges = new LineSegments(
      new EdgesGeometry(geometry, 20),
      new LineBasicMaterial({ color: 0x6b7380, transparent: true, opacity: 0.55 }),
    );
    const grid = new GridHelper(24 * this.gridM, 24, 0x8a8f98, 0x8a8f98).rotateX(Math.PI / 2);
    Object.assign(grid.material, { transparent: true, opacity: 0.22 });
    grid.position.z = this.layer.position.z = usersHeightM;
    grid.position.z -= spanM / 200;
    const sun = new DirectionalLight(0xffffff, 1.5);
    sun.position.set(-0.5, -0.8, 1.4);
    this.world.add(this.buildings, edges, grid, this.layer, sun, new AmbientLight(0xffffff, 1.8));

    Object.assign(this.camera, { near: spanM / 50, far: 40 * spanM });
    this.camera.up.copy(UP);
    this.camera.position.set(-0.4 * spanM, -1.3 * spanM, usersHeightM + 1.25 * spanM);
    this.controls = new OrbitControls(this.camera, canvas);
    Object.assign(this.controls, { maxPolarAngle: 1.5, maxDistance: 10 * spanM, screenSpacePanning: false });
    this.controls.target.set(0, -0.04 * spanM, usersHeightM);
    this.controls.update();
    this.controls.saveState();
    this.controls.addEventListener("change", () => this.draw());
  }

  /** How far north is turned from the top of the view, clockwise. */
  get northDeg(): number {
    return degrees(this.controls.getAzimuthalAngle());
  }

  draw(): void {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    if (this.renderer.getSize(new Vector2()).distanceTo(new Vector2(width, height)) > 0)
      this.renderer.setSize(width, height, false);
    this.camera.aspect = width / height;
    this.camera.updateProjectionMatrix();
    this.buildings.material.color.set(getComputedStyle(this.canvas).color);
    this.renderer.render(this.world, this.camera);
    this.onDraw();
  }

  show({ canvas, area: [west, south, east, north] }: Raster): void {
    this.layer.material.map?.dispose();
    const map = Object.assign(new CanvasTexture(canvas), { colorSpace: SRGBColorSpace, anisotropy: 4 });
    Object.assign(this.layer.material, { map, visible: true, needsUpdate: true });
    this.layer.scale.set(east - west, north - south, 1);
    this.layer.position.set(...subtract([(west + east) / 2, (south + north) / 2, this.layer.position.z], this.middleM));
    this.draw();
  }

  orbit(leftRad: number, upRad: number): void {
    this.controls.rotateLeft(leftRad);
    this.controls.rotateUp(upRad);
  }

  zoom(factor: number): void {
    this.controls.dollyIn(1 / factor);
  }

  fit(): void {
    this.controls.reset();
  }

  readonly toPixels: Projector["toPixels"] = (pointM) => {
    const { x, y, z } = new Vector3(...subtract(pointM, this.middleM)).project(this.camera);
    return z > 1 ? undefined : [((1 + x) * this.canvas.clientWidth) / 2, ((1 - y) * this.canvas.clientHeight) / 2];
  };

  readonly toWorld: Projector["toWorld"] = (pointer, heightM, onWalls) => {
    const [x, y] = pixelsIn(this.canvas, pointer);
    const caster = new Raycaster();
    caster.setFromCamera(
      new Vector2((2 * x) / this.canvas.clientWidth - 1, 1 - (2 * y) / this.canvas.clientHeight),
      this.camera,
    );
    const [hit] = onWalls ? caster.intersectObject(this.buildings) : [];
    const point =
      hit && Math.abs(hit.face!.normal.z) < 0.1
        ? hit.point
        : caster.ray.intersectPlane(new Plane(UP, -heightM), new Vector3());
    return point ? add(point.toArray(), this.middleM) : undefined;
  };

  dispose(): void {
    this.controls.dispose();
    this.renderer.dispose();
    this.renderer.forceContextLoss();
  }
}
